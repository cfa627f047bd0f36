// From typed terms to monomorphic, lambda-lifted λpure.
#pragma once

#include "compiler/core/declaration.h"
#include "compiler/ir/ir.h"

namespace beans::lower {

// The program that runs `main`, with all that it reaches. Throws CompileError for what has no monomorphic
// form even with boxes, such as a type that holds itself at ever larger parameters.
ir::Program lower_program(const core::Declaration& main, core::Prelude& prelude);

}  // namespace beans::lower
