// Evaluates thunks and constants once.
//
//   Pending -> Running   the fiber that will evaluate it
//   Running -> Awaited   another fiber, before it parks
//   either  -> Done      the evaluator, which then wakes all if it was Awaited
//   either  -> Pending   a thread that has only looked at a thunk's closure, and wakes them likewise
#include "runtime/tasks/lazy.h"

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
  while (true) {
    if (advance(state, LazyState::Pending, LazyState::Running) == LazyState::Pending) return true;
    LazyState found{};
    wait_until(&state, Awaited::Lazy, [&] {
      found = advance(state, LazyState::Running, LazyState::Awaited);
      return found == LazyState::Done || found == LazyState::Pending;
    });
    if (found == LazyState::Done) return false;
  }
}

void finish(LazyState& state, LazyState next = LazyState::Done) {
  LazyState earlier{};
  schedule_point();
  __atomic_exchange(&state, &next, &earlier, __ATOMIC_ACQ_REL);  // pairs with advance and is_done
  if (earlier == LazyState::Awaited) wake(&state);
}

void complete(Constant& constant, Word value) {
  mark_persistent(value);
  constant.value = value;
  finish(constant.state);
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
  const void* outer = std::exchange(this_strand().constant, &constant);
  Word value = compute();
  this_strand().constant = outer;
  complete(constant, value);
}

Word share_closure_of(Thunk* thunk) {
  if (advance(thunk->state, LazyState::Pending, LazyState::Running) != LazyState::Pending) return nullptr;
  Word closure = thunk->value;
  inc(closure);
  finish(thunk->state, LazyState::Pending);
  return closure;
}

void provide_constant(Constant& constant, Word value) {
  if (advance(constant.state, LazyState::Pending, LazyState::Running) != LazyState::Pending) return;
  complete(constant, value);
}

}  // namespace beans::detail
