// The back end for the interpreter.
#pragma once

#include <string>

#include "compiler/bytecode/format.h"
#include "compiler/lir/lir.h"

namespace beans::bytecode {

// The bytes of the program's image. Of `switches`, only those of the runtime's observation count.
std::string assemble(const lir::Program& program, Header switches);

}  // namespace beans::bytecode
