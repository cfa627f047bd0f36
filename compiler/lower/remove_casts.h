// The last step of lowering a program with run-time types.
#pragma once

#include "compiler/lower/type_forms.h"

namespace beans::lower {

// Gives each type its form, so that a cast between two types of one class does nothing, and one to or from
// the box takes constant time. Defines the box, with a constructor for each form that passes through it.
void remove_casts(ir::Program& program, const Boxing& boxing);

}  // namespace beans::lower
