// The report of a stack overflow.
#pragma once

namespace beans::detail {

// From now on, a fiber that overflows its stack ends the program with a message.
void report_stack_overflows();

// The handler needs a stack of its own, on every thread that runs fibers.
void provide_signal_stack();

}  // namespace beans::detail
