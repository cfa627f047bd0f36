// The back end for the interpreter.
#pragma once

#include <string>

#include "compiler/bytecode/format.h"
#include "compiler/lir/lir.h"

namespace beans::bytecode {

// The bytes of the program's image. The caller sets `stats`, `check_heap`, `all_atomic` and `all_shared` in
// `switches`; the rest of the header is filled in here.
std::string assemble(const lir::Program& program, Header switches);

}  // namespace beans::bytecode
