// Constant folding of primitives. `literals` holds, for each argument, its Literal or null.
#pragma once

#include <optional>
#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// The literal that the primitive gives, of type `result`; none if it is left to run time.
std::optional<Instr> fold(const Instr& call, const std::vector<const Instr*>& literals, TypeId result);

// The argument that the primitive returns unchanged, as in `x + 0`; invalid if there is none.
VarId fold_identity(const Instr& call, const std::vector<const Instr*>& literals);

}  // namespace beans::opt
