// Values computed once, at first use, by whichever fiber comes first: thunks and constants.
// Other fibers that need one meanwhile are parked.
#pragma once

#include <beans/abi/task.h>

namespace beans {

enum class LazyState : uint32_t { Pending, Running, Awaited, Done };

struct Thunk : Object {
  Word value;  // the closure while pending, the result once done
  Action action;
  LazyState state;
};

// A top-level definition without parameters. Its value is persistent.
struct Constant {
  LazyState state = LazyState::Pending;
  Word value = nullptr;
};

// As a generated program has it.
struct LazyConstant {
  Constant state;
  Word (*compute)();
};

namespace detail {
void evaluate_thunk(Thunk* thunk) noexcept;
[[gnu::cold]] void evaluate_constant(Constant& constant, Word (*compute)()) noexcept;

BEANS_INLINE bool is_done(LazyState& state) {
  LazyState seen;
  __atomic_load(&state, &seen, __ATOMIC_ACQUIRE);  // pairs with the release that ends the evaluation
  return BEANS_LIKELY(seen == LazyState::Done);
}

BEANS_INLINE Word alloc_thunk(Word value, Action action, LazyState state) {
  auto* thunk = static_cast<Thunk*>(alloc_object(kThunkTag, sizeof(Thunk), 1));
  thunk->value = value;
  thunk->action = action;
  thunk->state = state;
  return thunk;
}
}  // namespace detail

BEANS_INLINE Word thunk_new(Word closure, Action action) {
  return detail::alloc_thunk(closure, action, LazyState::Pending);
}

BEANS_INLINE Word thunk_pure(Word value) { return detail::alloc_thunk(value, nullptr, LazyState::Done); }

// Borrows the thunk. The result is owned.
BEANS_INLINE Word thunk_get(Word handle) {
  check_live(handle);
  auto* thunk = static_cast<Thunk*>(handle);
  if (!detail::is_done(thunk->state)) detail::evaluate_thunk(thunk);
  Word value = thunk->value;
  inc(value);
  return value;
}

// The result may be treated as owned or as borrowed.
BEANS_INLINE Word force(Constant& constant, Word (*compute)()) {
  if (!detail::is_done(constant.state)) detail::evaluate_constant(constant, compute);
  return constant.value;
}

}  // namespace beans
