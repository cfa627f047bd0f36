// Tail calls of closures in constant stack.
//
// Near the top of the stack such a call is an ordinary one, which the C++ compiler often makes a jump.
// Further down it is put off: its arguments stay with the worker, the frames return up to the nearest call
// that is no tail call, and the call is made from there. Nothing but returns happens between, so the worker
// stays the same.
#pragma once

#include <beans/abi/worker.h>

namespace beans {

BEANS_INLINE bool stack_is_shallow() { return detail::stack_position() > this_worker()->shallow_limit; }

// Gives the place for the call's arguments. `kind` is not zero, and tells the program how to make the call.
Word* put_off_call(uint32_t kind, size_t words) noexcept;

// The kind of the call that was put off, or zero.
BEANS_INLINE uint32_t pending_call() { return this_worker()->pending_call; }

// Gives the arguments of that call, which the caller must read before it calls anything.
Word* take_pending_call() noexcept;

}  // namespace beans
