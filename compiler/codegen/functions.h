// Translates functions: their heads, their versions and their groups.
#pragma once

#include "compiler/codegen/body.h"

namespace beans::codegen {

// The function's C++ declarator, with unnamed parameters.
std::string prototype(Module& module, ir::FunctionId function);

// Whether the function is thousands of steps in a row, with no loop. Optimising it would take the C++
// compiler minutes, so it is not optimised, and calls what others inline.
bool is_long_script(const ir::Function& function, bool is_recursive);

// Defines functions that reach one another by tail calls, or a single function. They share one C++
// function in which those calls are jumps, so they take no stack under any compiler flags.
void write_group(const Surroundings& around, const std::vector<ir::FunctionId>& group, bool is_recursive,
                 Code& prototypes, Code& code);

}  // namespace beans::codegen
