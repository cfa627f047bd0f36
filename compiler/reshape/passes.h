// The passes that give recursions and literals a shape that runs faster, whoever owns the values.
// Each is described at the top of the file of its name.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::reshape {

void static_literals(ir::Program& program);
void trmc(ir::Program& program);
void parents_first(ir::Program& program);
void base_cases(ir::Program& program);

}  // namespace beans::reshape
