// Checks that a program obeys the rules at the top of ir.h.
#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace beans::ir {

// Checks scopes and types, and in λRC ownership too. Throws CompileError at the first fault, naming the
// function and the variable as the printer does.
void check(const Program& program);

// The two halves, for one function. The second relies on the first.
void check_types(const Program& program, const Function& function);
void check_ownership(const Program& program, const Function& function);

// What they throw. A "{}" in `message` stands for the name of `var`.
[[noreturn]] void reject(const Function& function, Span span, std::string message, VarId var = {});

}  // namespace beans::ir
