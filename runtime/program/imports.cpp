// Calls of C functions that have effects, and their errors.
//
// To pass a call to another thread costs microseconds, so a function that has been quick many times is called
// directly. If it then blocks after all, a stand-in takes over the work that is due, and it starts afresh.
#include <beans/abi/border.h>
#include <beans/c/lean/lean.h>

#include <ctime>
#include <utility>

#include "runtime/scheduler/scheduler.h"
#include "runtime/tasks/sharing.h"

namespace beans {
namespace {

using std::chrono::nanoseconds;

constexpr uint32_t kQuickCallsForTrust = 32;
constexpr std::chrono::microseconds kQuick{20};
// More than one tick of the coarse clock, which a quick call may happen to span.
constexpr std::chrono::milliseconds kSurelySlow{11};

nanoseconds time_of_call(clockid_t clock, void (*call)(void*), void* context) {
  timespec start{};
  timespec end{};
  clock_gettime(clock, &start);
  call(context);
  clock_gettime(clock, &end);
  return std::chrono::seconds(end.tv_sec - start.tv_sec) + nanoseconds(end.tv_nsec - start.tv_nsec);
}

}  // namespace

void detail::call_foreign(CallRecord& record, void (*call)(void*), void* context) noexcept {
  // Relaxed throughout: a lost update only changes where some later calls run.
  const uint32_t quick_calls = __atomic_load_n(&record.quick_calls, __ATOMIC_RELAXED);
  if (quick_calls == kQuickCallsForTrust) {
    if (has_private_tasks()) publish_private_tasks();
    set_outside(true);
    if (time_of_call(CLOCK_MONOTONIC_COARSE, call, context) >= kSurelySlow)
      __atomic_store_n(&record.quick_calls, 0, __ATOMIC_RELAXED);
    set_outside(false);
    return;
  }
  const bool is_quick = call_by([](void (*body)(void*), void* timed) { run_blocking(body, timed); },
                                [=] { return time_of_call(CLOCK_MONOTONIC, call, context) < kQuick; });
  __atomic_store_n(&record.quick_calls, is_quick ? quick_calls + 1 : 0, __ATOMIC_RELAXED);
}

uint64_t detail::open_outcome(void* outcome) noexcept {
  auto* object = static_cast<lean_object*>(outcome);
  if (is_small(static_cast<Word>(outcome))) return lean_unbox(object);
  if (object == nullptr) fatal("an @[extern] function in IO has returned NULL, and no IO result");
  const lean_object contents = *object;
  std::free(object);
  if (contents.text == nullptr) return contents.bits;
  error_raise(make_string(contents.text, contents.bits));
  std::free(contents.text);
  return 0;
}

void error_raise(Word message) noexcept {
  if (Word earlier = std::exchange(detail::this_strand().raised_error, message)) dec(earlier);
}

bool error_is_raised() noexcept { return detail::this_strand().raised_error != nullptr; }

Word error_take() noexcept {
  Word message = std::exchange(detail::this_strand().raised_error, nullptr);
  return message != nullptr ? message : make_string("", 0);
}

}  // namespace beans
