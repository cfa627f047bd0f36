// Translates functions: parameters, control flow and tail calls.
#pragma once

#include "compiler/codegen/instructions.h"

namespace beans::codegen {

// The function's C++ declarator, with unnamed parameters.
std::string prototype(Module& module, ir::FunctionId function);

// Defines functions that reach one another by tail calls, or a single function. They share one C++
// function in which those calls are jumps, so they take no stack under any compiler flags.
void write_group(Module& module, Closures& closures, const StaticConstants& constants,
                 const std::vector<ir::FunctionId>& group, Code& code);

}  // namespace beans::codegen
