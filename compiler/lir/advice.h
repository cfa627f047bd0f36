// Advice for a back end that makes machine code: which functions are cold, and which are worth inlining.
#pragma once

#include <vector>

#include "compiler/lir/lir.h"

namespace beans::lir {

// Sets `heat` and `inlining` of `function`, which translates `program[id]` and has its `recurs` set.
// `panics` is the result of ir::find_panics.
void advise(const ir::Program& program, FunctionId id, const std::vector<bool>& panics, Function& function);

}  // namespace beans::lir
