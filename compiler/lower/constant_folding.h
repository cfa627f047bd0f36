// The primitives that literals are made of, computed at compile time.
#pragma once

#include <string_view>

#include "compiler/lower/value.h"

namespace beans::lower {

// The literal that the primitive gives for these arguments, or null.
const Value* fold_primitive(std::string_view name, const Values& arguments, ValueTable& values);

// The decimal `number`, perhaps negative, as a literal of the integer type `type`, wrapped to its width.
const Value* integer_literal(const std::string& number, ir::TypeId type, ValueTable& values);

}  // namespace beans::lower
