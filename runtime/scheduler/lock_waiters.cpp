// Counts the tasks that wait for locks. These atomics only pace the workers, so they are relaxed.
#include "runtime/scheduler/lock_waiters.h"

#include <thread>

#include "runtime/scheduler/scheduler.h"

namespace beans::detail {
namespace {

constexpr std::chrono::milliseconds kStall{100};
constexpr std::chrono::microseconds kNap{50};

alignas(64) std::atomic<uint64_t> waiters = 0;
std::atomic<unsigned> doublings = 0;
std::atomic<Time> last_progress = Time();

bool is_task_of_pool(const Strand& strand) {
  return strand.home == Strand::Home::Pool && strand.rank.is_task();
}

}  // namespace

// A dictated schedule has no way to let a worker nap.
LockWaiter::LockWaiter()
    : is_counted_(is_task_of_pool(this_strand()) && !(kObserved && schedule_is_dictated)) {
  if (is_counted_ && waiters.fetch_add(1, std::memory_order_relaxed) == 0)
    last_progress.store(now(), std::memory_order_relaxed);
}

LockWaiter::~LockWaiter() {
  if (!is_counted_) return;
  last_progress.store(now(), std::memory_order_relaxed);
  if (waiters.fetch_sub(1, std::memory_order_relaxed) == 1) doublings.store(0, std::memory_order_relaxed);
}

bool locks_hold_jobs_back() {
  const uint64_t count = waiters.load(std::memory_order_relaxed);
  if (count == 0 || count >> doublings.load(std::memory_order_relaxed) < worker_count()) return false;
  Time last = last_progress.load(std::memory_order_relaxed);
  const Time time = now();
  if (time - last < kStall || !last_progress.compare_exchange_strong(last, time, std::memory_order_relaxed))
    return true;
  doublings.fetch_add(1, std::memory_order_relaxed);
  return false;
}

void wait_for_lock_waiters() { std::this_thread::sleep_for(kNap); }

}  // namespace beans::detail
