// For the checked heap: tests what the checker takes on trust from a .lrc file.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::ir {

// From now on the program stops at a value that a `case` has no arm for, or that is not the constructor which
// `proj`, `open` or `reset` names.
void add_guards(Program& program);

}  // namespace beans::ir
