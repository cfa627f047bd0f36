// The IR as text, in the format that docs/lrc.md describes and parse.h reads.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

inline constexpr uint64_t kFormatVersion = 2;

// Writes the lowest version of the format that can hold the program. Parsing the result and printing that
// gives the same text.
std::string print(const Program& program, bool has_positions = false);
std::string print(const Program& program, const Function& function);

std::string print_type(const TypeTable& types, TypeId type);
// The name under which each variable is printed, by index. No two are equal.
std::vector<std::string> variable_names(const Function& function);

}  // namespace beans::ir
