// What the values of a type may contain.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/ir/types.h"

namespace beans::ir {

// Whether the type is a data type with a value of its own type somewhere inside. Those live in cells.
bool is_recursive(const TypeTable& types, TypeId type);
// The same for all types at once. No cycle goes through a type that is marked in `cut`.
std::vector<bool> find_recursive(const TypeTable& types, const std::vector<bool>& cut);
// A data type with one constructor that is not recursive: a tuple or a structure.
bool is_record(const TypeTable& types, TypeId type);

// For each type, those of its fields or its contents. What a closure has captured is not in its type.
Graph parts_of_types(const TypeTable& types);
// By type: whether it, or a part at any depth, is of such a kind.
std::vector<bool> types_holding(const TypeTable& types, bool (*is_wanted)(TypeKind));

}  // namespace beans::ir
