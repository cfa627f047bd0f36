// Threads of a host that call into the program.
#pragma once

#include "runtime/scheduler/scheduler.h"

namespace beans::detail {

// Runs the call on the calling thread, as a strand with a full stack, and returns when it has. It must leave
// no private task behind.
void run_for_caller(Call call);

}  // namespace beans::detail
