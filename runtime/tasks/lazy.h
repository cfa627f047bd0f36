// Thunks and constants, as the thread that sends and receives them sees them.
#pragma once

#include <beans/abi/lazy.h>

namespace beans::detail {

// A new reference to the closure of a thunk that is not ST. Null if its evaluation has begun.
Word share_closure_of(Thunk* thunk);

// Makes `value` persistent, and that of the constant, unless its evaluation has begun.
void provide_constant(Constant& constant, Word value);

}  // namespace beans::detail
