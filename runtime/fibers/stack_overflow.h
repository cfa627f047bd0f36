// Faults on the stacks of fibers.
#pragma once

#include "runtime/fibers/stack.h"

namespace beans::detail {

// From now on, a stack that is not mapped whole grows, and one that overflows ends the program with a
// message. Other faults go to the handler that was there before.
void handle_stack_faults();

// The stack that the calling thread runs on from now on, or null for its own.
void watch_stack(Stack* stack);

}  // namespace beans::detail
