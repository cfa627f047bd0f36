// The passes that fit a program to the scheduler. Each is described at the top of the file of its name.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::scheduling {

void forks(ir::Program& program);
void polls(ir::Program& program);

}  // namespace beans::scheduling
