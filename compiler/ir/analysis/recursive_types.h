// Which data types contain themselves.
#pragma once

#include "compiler/ir/types.h"

namespace beans::ir {

// Whether the type is a data type with a value of its own type somewhere inside. Those live in cells.
bool is_recursive(const TypeTable& types, TypeId type);
// A data type with one constructor that is not recursive: a tuple or a structure.
bool is_record(const TypeTable& types, TypeId type);

}  // namespace beans::ir
