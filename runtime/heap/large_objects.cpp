// Counts the bytes in large objects. What they have fallen by since their peak lies free in malloc,
// and malloc_trim returns its pages.
#include "runtime/heap/large_objects.h"

#include <beans/abi/object.h>
#include <malloc.h>
#include <sys/resource.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "runtime/heap/allowance.h"
#include "runtime/heap/memory_limit.h"
#include "runtime/heap/reminder.h"

namespace beans::detail {
namespace {

constexpr int kMebibyte = 1 << 20;
constexpr int kTrimThreshold = 64 * kMebibyte;
constexpr ptrdiff_t kBatchBytes = kMebibyte / 4;

bool is_tuned = false;  // written before there are threads

// malloc_trim leaves the free end of a thread's arena alone. That goes back only when a block of
// 64 KB or more is freed in the arena while the end is over the threshold. So a thread whose objects
// grow leaves such a block here, as a handle on its arena. Threads that share a slot share a handle.
class ArenaHandles {
 public:
  void leave_one() {
    constexpr size_t kHandleBytes = size_t{64} << 10U;
    thread_local const size_t slot = threads_.fetch_add(1, std::memory_order_relaxed) % handles_.size();
    if (handles_[slot].load(std::memory_order_relaxed) != nullptr) return;  // only spares the exchange
    // Pairs with the other exchanges on the slot, since whoever takes a block frees it.
    std::free(handles_[slot].exchange(std::malloc(kHandleBytes), std::memory_order_acq_rel));
  }

  void trim_ends() {
    mallopt(M_TRIM_THRESHOLD, 0);
    // Acquire: pairs with the exchange in leave_one.
    for (std::atomic<void*>& handle : handles_)
      std::free(handle.exchange(nullptr, std::memory_order_acquire));
    mallopt(M_TRIM_THRESHOLD, kTrimThreshold);
  }

 private:
  std::array<std::atomic<void*>, 256> handles_{};
  std::atomic<size_t> threads_ = 0;  // only spreads them over the slots, so relaxed
};

constinit ArenaHandles arena_handles;

void end_period();
constinit Reminder period_end(end_period);

class Ledger {
 public:
  void add(ptrdiff_t change) {
    std::unique_lock guard(mutex_);
    live_ += change;
    period_peak_ = std::max(period_peak_, live_);
    if (live_ > peak_) allowance_.note_taken(live_ - peak_);
    peak_ = std::max(peak_, live_);
    const size_t spare = peak_ - live_;
    if (change >= 0 || spare <= kAlwaysKeptBytes) return;
    // A trim walks all free blocks, so in a large heap it waits for a share of that to be freed.
    const bool is_too_much = spare > allowance_.bytes() && static_cast<ptrdiff_t>(spare) > live_ / 2;
    if (is_too_much) {
      allowance_.note_returned(spare);
      has_ends_ = true;
      peak_ = period_peak_ = live_;
    }
    guard.unlock();
    if (is_too_much) malloc_trim(0);
    period_end.request(kIdlePeriod);
  }

  size_t live_bytes() {
    const std::lock_guard guard(mutex_);
    return std::max<ptrdiff_t>(live_, 0);
  }

  void release_idle() {
    std::unique_lock guard(mutex_);
    const size_t idle = peak_ - std::exchange(period_peak_, live_);
    const size_t spare = peak_ - live_;
    // A trim also takes what the period did use, which then costs page faults.
    const bool is_worth_it = spare <= kAlwaysKeptBytes ? has_ends_ : idle >= spare / 2;
    guard.unlock();
    if (is_worth_it) return release_all();
    if (spare > kAlwaysKeptBytes) period_end.request(kIdlePeriod);
  }

  void release_all() {
    {
      const std::lock_guard guard(mutex_);
      allowance_.note_idle(peak_ - live_);
      peak_ = period_peak_ = live_;
      has_ends_ = false;
    }
    if (is_tuned) arena_handles.trim_ends();
    malloc_trim(0);
  }

 private:
  std::mutex mutex_;
  ptrdiff_t live_ = 0;  // below zero if the frees of some objects are reported before their births
  ptrdiff_t peak_ = 0;  // since the last trim
  ptrdiff_t period_peak_ = 0;
  bool has_ends_ = false;  // the last trim left the ends of the arenas
  Allowance allowance_;
};

constinit Ledger ledger;

void end_period() { ledger.release_idle(); }

thread_local ptrdiff_t unreported = 0;

// Each arena takes 64 MB of address space, and malloc would make eight for each processor.
void limit_arenas() {
  constexpr rlim_t kSpaceForAnArena = rlim_t{1} << 30U;
  rlim_t space = RLIM_INFINITY;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) space = std::min(space, limit.rlim_cur);
  }
  if (space == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<rlim_t>(space / kSpaceForAnArena, 1, 256)));
}

}  // namespace

void tune_malloc() {
  // Large arrays come and go quickly, and each trip to the kernel means fresh page faults.
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, kTrimThreshold);
  mallopt(M_TOP_PAD, kMebibyte);
  limit_arenas();
  is_tuned = true;
}

void note_malloc(size_t bytes) {
  if (bytes > SIZE_MAX / 1024) out_of_memory();  // beyond any address space, and the sums could overflow
  unreported += static_cast<ptrdiff_t>(bytes);
  if (unreported < kBatchBytes) return;
  if (is_tuned) arena_handles.leave_one();
  flush_malloc_notes();
}

void note_free(size_t bytes) {
  unreported -= static_cast<ptrdiff_t>(bytes);
  if (unreported <= -kBatchBytes) flush_malloc_notes();
}

void flush_malloc_notes() {
  const ptrdiff_t change = std::exchange(unreported, 0);
  if (change != 0) ledger.add(change);
  if (change > 0) note_reservation(change);
}

size_t large_object_bytes() { return ledger.live_bytes(); }

void release_malloc_memory() { ledger.release_all(); }

}  // namespace beans::detail
