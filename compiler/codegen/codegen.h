// Prints the low-level IR as C++.
#pragma once

#include <string>

#include "compiler/lir/lir.h"

namespace beans::codegen {

// One translation unit with `main`. Compile it with -std=c++20 -fno-strict-aliasing -ffp-contract=off.
std::string generate_cpp(const lir::Program& program);

}  // namespace beans::codegen
