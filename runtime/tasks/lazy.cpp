// Evaluates thunks and constants once.
//
//   Pending -> Running   the fiber that will evaluate it
//   Running -> Awaited   another fiber, before it parks
//   either  -> Done      the evaluator, which then wakes all if it was Awaited
#include <beans/abi/lazy.h>

#include <utility>

#include "runtime/base/director.h"
#include "runtime/base/sync.h"
#include "runtime/heap/thread.h"
#include "runtime/tasks/waiting.h"

namespace beans::detail {
namespace {

// Gives the state that was found.
LazyState advance(LazyState& state, LazyState from, LazyState to) {
  schedule_point();
  // Acquire: pairs with the release in finish. Release: a waiter's enrolment, for finish.
  __atomic_compare_exchange(&state, &from, &to, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return from;
}

// Says whether the caller is to evaluate. If not, the value is there.
bool claim_or_wait(LazyState& state) {
  program_step(Step::Force, &state);
  if (advance(state, LazyState::Pending, LazyState::Running) == LazyState::Pending) return true;
  wait_until(&state, Awaited::Lazy,
             [&] { return advance(state, LazyState::Running, LazyState::Awaited) == LazyState::Done; });
  return false;
}

void finish(LazyState& state) {
  LazyState done = LazyState::Done;
  LazyState earlier{};
  schedule_point();
  __atomic_exchange(&state, &done, &earlier, __ATOMIC_ACQ_REL);  // pairs with advance and is_done
  if (earlier == LazyState::Awaited) wake(&state);
}

}  // namespace

void evaluate_thunk(Thunk* thunk) noexcept {
  if (peek_count(thunk) > 0 && thunk->state == LazyState::Pending) {
    thunk->state = LazyState::Running;
  } else if (!claim_or_wait(thunk->state)) {
    return;
  }
  Word result = thunk->action(std::exchange(thunk->value, hole()));
  // The tag is read again: the thunk may have been marked while it ran.
  if (peek_count(thunk) > 0) {
    thunk->value = result;
    thunk->state = LazyState::Done;
    return;
  }
  mark_mt(result);
  thunk->value = result;
  finish(thunk->state);
}

void evaluate_constant(Constant& constant, Word (*compute)()) noexcept {
  if (!claim_or_wait(constant.state)) return;
  const SiteScope keep_site(nullptr);
  Word value = compute();
  mark_persistent(value);
  constant.value = value;
  finish(constant.state);
}

}  // namespace beans::detail
