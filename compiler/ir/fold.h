// Constant folding of primitives, by the rule in each one's row.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// For each argument of a primitive, its Literal or null.
using Literals = std::vector<const Instr*>;

// The Literal of type `result` that the primitive gives; none if that is left to run time.
std::optional<Instr> fold(Prim called, const Literals& literals, TypeId result);

// Which argument the primitive returns unchanged, as in `x + 0`.
std::optional<size_t> fold_identity(Prim called, const Literals& literals);

// The decimal `number`, perhaps negative, as a Literal of an integer type, wrapped to its width.
Instr integer_literal(const std::string& number, TypeId type);

}  // namespace beans::ir
