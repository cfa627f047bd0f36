// Maps, guards and trims the stacks of fibers.
#include "runtime/fibers/stack.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "runtime/base/sync.h"
#include "runtime/base/threads.h"
#include "runtime/fibers/stack_overflow.h"

namespace beans::detail {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20U;
constexpr size_t kGuardBytes = size_t{256} << 10U;
constexpr size_t kKeptBytes = size_t{64} << 10U;
constexpr size_t kLeastBytes = kMebibyte;
// MADV_GUARD_INSTALL of Linux 6.13. Unlike mprotect it does not split the mapping, and a process
// has only some 65,000 of those.
constexpr int kInstallGuard = 102;

// ThreadSanitizer itself gives up long before the full depth.
constexpr size_t kFullBytes = (BEANS_TSAN ? 64 : 2048) * kMebibyte;
// So many full stacks take half of the address space. Those beyond them are smaller.
constexpr size_t kMaxFullStacks = 32768;
constexpr size_t kCrowdedBytes = 64 * kMebibyte;
// Growing stacks lie from here on, where the system puts nothing of its own accord.
constexpr uintptr_t kFirstPlace = uintptr_t{1} << 44U;
constexpr size_t kFirstMappedBytes = 2 * kKeptBytes;

// They only steer sizes and places, so relaxed.
std::atomic<size_t> stack_count = 0;
std::atomic<size_t> next_place = 0;

bool is_crowd() { return stack_count.load(std::memory_order_relaxed) >= kMaxFullStacks; }

char* map(char* address, size_t bytes) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
  void* mapping = mmap(address, bytes, PROT_READ | PROT_WRITE,
                       flags | (address != nullptr ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  return mapping != MAP_FAILED ? static_cast<char*>(mapping) : nullptr;
}

// qemu-user accepts this advice and ignores it. So the first guard is tested: the kernel is given its address
// as the name of a file, and fails with EFAULT only if the guard is real.
bool install_guard(char* start) {
  if (madvise(start, kGuardBytes, kInstallGuard) != 0) return false;
  static const bool is_real = faccessat(-1, start, F_OK, 0) != 0 && errno == EFAULT;
  return is_real;
}

[[gnu::no_sanitize_address]] bool any_set(const char* start, size_t bytes) {
  const auto* words = reinterpret_cast<const uint64_t*>(start);
  uint64_t all = 0;
  for (size_t i = 0; i != bytes / 8; ++i) all |= words[i];
  return all != 0;
}

}  // namespace

Stack::Stack() : is_crowded_(is_crowd()) {
  if (!address_space_is_limited() || !place()) reserve(is_crowded_ ? kCrowdedBytes : kFullBytes);
  stack_count.fetch_add(1, std::memory_order_relaxed);
}

// Maps only the top of a stack. The rest, and the guard, are addresses that nothing else takes.
bool Stack::place() {
  constexpr size_t kPlaceBytes = kFullBytes + kGuardBytes;
  handle_stack_faults();
  for (size_t tries = 0; tries != kMaxFullStacks; ++tries) {
    const size_t index = next_place.fetch_add(1, std::memory_order_relaxed) % kMaxFullStacks;
    start_ = reinterpret_cast<char*>(kFirstPlace + index * kPlaceBytes);
    top_ = start_ + kPlaceBytes;
    mapped_ = map(top_ - kFirstMappedBytes, kFirstMappedBytes);
    if (mapped_ != nullptr || errno != EEXIST) break;
  }
  return mapped_ != nullptr;
}

void Stack::reserve(size_t usable) {
  for (; (mapped_ = map(nullptr, usable + kGuardBytes)) == nullptr; usable /= 2) {
    if (usable <= kLeastBytes) fatal("out of memory: no room for the stack of another task");
  }
  start_ = mapped_;
  top_ = start_ + kGuardBytes + usable;
  if (!install_guard(start_) && mprotect(start_, kGuardBytes, PROT_NONE) != 0) {
    fatal("out of memory: too many tasks are blocked at once (see vm.max_map_count)");
  }
}

Stack::~Stack() {
#if BEANS_ASAN
  __asan_unpoison_memory_region(top() - kKeptBytes, kKeptBytes);  // the frames that never returned
#endif
  munmap(mapped_, top_ - mapped_);
  stack_count.fetch_sub(1, std::memory_order_relaxed);
}

char* Stack::bottom() const { return start_ + kGuardBytes; }

uintptr_t Stack::inline_limit() const {
  return reinterpret_cast<uintptr_t>(top()) - usable_bytes() / (BEANS_TSAN ? 256 : 8);
}

bool Stack::is_outgrown() const { return is_crowded_ && !is_crowd(); }

bool Stack::grow_to(const void* address) {
  if (address < bottom() || address >= mapped_) return false;
  const size_t depth = top_ - static_cast<const char*>(address);
  // A quarter more than is needed, so that the faults are few and little of the limit is wasted.
  const size_t wanted = std::min((depth + depth / 4) / kKeptBytes * kKeptBytes + kKeptBytes, usable_bytes());
  if (map(top_ - wanted, mapped_ - (top_ - wanted)) == nullptr) return false;
  mapped_ = top_ - wanted;
  return true;
}

void Stack::trim() {
  // A stack that grows by faults gives back what it has grown.
  if (char* first = top_ - kFirstMappedBytes; mapped_ != start_) {
    if (mapped_ != first) munmap(mapped_, first - mapped_);
    mapped_ = first;
    return;
  }
  // A recursion that passed these bytes has left return addresses in them.
  constexpr size_t kProbedBytes = 1024;
  char* kept = top() - kKeptBytes;
  if (any_set(kept - kProbedBytes, kProbedBytes)) madvise(bottom(), kept - bottom(), MADV_DONTNEED);
}

}  // namespace beans::detail
