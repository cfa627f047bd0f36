// Maps, guards and trims the stacks of fibers.
#include "runtime/fibers/stack.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

#include "runtime/base/sync.h"

namespace beans::detail {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20U;
constexpr size_t kGuardBytes = size_t{256} << 10U;
constexpr size_t kKeptBytes = size_t{64} << 10U;
constexpr size_t kLeastBytes = kMebibyte;
// MADV_GUARD_INSTALL of Linux 6.13. Unlike mprotect it does not split the mapping, and a process
// has only some 65,000 of those.
constexpr int kInstallGuard = 102;

std::atomic<size_t> stack_count = 0;  // only steers sizes, so relaxed

// Stacks shrink as their number grows, so that the address space lasts.
size_t wanted_bytes(size_t others) {
  size_t bytes = others < 1024 ? 2048 * kMebibyte : others < 32768 ? 1024 * kMebibyte : 64 * kMebibyte;
  if (BEANS_TSAN) bytes = 64 * kMebibyte;  // ThreadSanitizer itself gives up long before that depth
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const size_t share = limit.rlim_cur / 4 / (others + 1) / (others / 4 + 1);
    bytes = std::min(bytes, std::max(share / kMebibyte * kMebibyte, kLeastBytes));
  }
  return bytes;
}

[[gnu::no_sanitize_address]] bool any_set(const char* start, size_t bytes) {
  const auto* words = reinterpret_cast<const uint64_t*>(start);
  uint64_t all = 0;
  for (size_t i = 0; i != bytes / 8; ++i) all |= words[i];
  return all != 0;
}

}  // namespace

Stack::Stack() {
  const size_t others = stack_count.fetch_add(1, std::memory_order_relaxed);
  for (size_t usable = wanted_bytes(others); mapping_ == nullptr; usable /= 2) {
    if (usable < kLeastBytes) fatal("out of memory: no room for the stack of another task");
    bytes_ = usable + kGuardBytes;
    void* mapping = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping != MAP_FAILED) mapping_ = static_cast<char*>(mapping);
  }
  if (madvise(mapping_, kGuardBytes, kInstallGuard) != 0 && mprotect(mapping_, kGuardBytes, PROT_NONE) != 0) {
    fatal("out of memory: too many tasks are blocked at once (see vm.max_map_count)");
  }
}

Stack::~Stack() {
#if BEANS_ASAN
  __asan_unpoison_memory_region(top() - kKeptBytes, kKeptBytes);  // the frames that never returned
#endif
  munmap(mapping_, bytes_);
  stack_count.fetch_sub(1, std::memory_order_relaxed);
}

char* Stack::bottom() const { return mapping_ + kGuardBytes; }

uintptr_t Stack::inline_limit() const {
  return reinterpret_cast<uintptr_t>(top()) - usable_bytes() / (BEANS_TSAN ? 256 : 8);
}

void Stack::trim() {
  // A recursion that passed these bytes has left return addresses in them.
  constexpr size_t kProbedBytes = 1024;
  char* kept = top() - kKeptBytes;
  if (any_set(kept - kProbedBytes, kProbedBytes)) madvise(bottom(), kept - bottom(), MADV_DONTNEED);
}

}  // namespace beans::detail
