// Whether a program can tell a task that `get` runs inline from the task that waits for it.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::scheduling {

// Whether the code of a `Task.spawn` may read its task's number or cancel flag. That takes a world, which
// only unsafe code can have there, so the runtime keeps no record of such tasks unless this holds.
bool pure_task_may_ask_identity(const ir::Program& program);

}  // namespace beans::scheduling
