// The pass that says how long the values of a Lean program must live. See lifetimes.cpp.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::opt {

// For λpure as lowering leaves it.
void lifetimes(ir::Program& program);

}  // namespace beans::opt
