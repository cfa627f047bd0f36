// From typed terms to monomorphic, lambda-lifted λpure.
#pragma once

#include "compiler/core/declaration.h"
#include "compiler/ir/ir.h"

namespace beans::lower {

// The program that runs `main`, with all that it reaches. Throws CompileError for what has no
// monomorphic form: polymorphic recursion, existential types, and types computed from values.
ir::Program lower_program(const core::Declaration& main, core::Prelude& prelude);

}  // namespace beans::lower
