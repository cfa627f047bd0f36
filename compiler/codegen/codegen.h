// Translates λRC to C++.
#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace beans::codegen {

struct Options {
  bool line_directives = true;  // #line, so that debuggers and sanitizers show Lean's lines
  bool small_numbers = false;   // give arithmetic a version that assumes small numbers
  bool sites = false;           // tell the observed runtime which source line causes each event
  bool count_borrows = false;   // tell the checked heap which objects are borrowed
};

// One translation unit with `main`. Compile it with -std=c++20 -fno-strict-aliasing -ffp-contract=off.
std::string generate_cpp(const ir::Program& program, const Options& options);

}  // namespace beans::codegen
