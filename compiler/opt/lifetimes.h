// The passes that say how long promises and files must live. Each is described in the file of its name.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::opt {

// For λpure as lowering leaves it.
void lifetimes(ir::Program& program);
// For λpure from which the other passes have removed what they can.
void narrow_holds(ir::Program& program);

}  // namespace beans::opt
