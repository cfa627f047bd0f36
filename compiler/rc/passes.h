// The passes that decide who owns what. Each is described at the top of the file of its name.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/rc/borrowing.h"

namespace beans::rc {

void early_release(ir::Program& program);
void ownership_versions(ir::Program& program, bool will_reuse);
void early_projections(ir::Program& program);
OwnershipReasons borrow(ir::Program& program, bool will_reuse);
// Stands in for `borrow` when that is off.
void own_all_parameters(ir::Program& program);
// Says whether any function lends its result.
bool borrowed_results(ir::Program& program);
void counts(ir::Program& program);
void reuse(ir::Program& program);
void specialise_drops(ir::Program& program);
void specialise_reuse(ir::Program& program);
void uniqueness(ir::Program& program);

}  // namespace beans::rc
