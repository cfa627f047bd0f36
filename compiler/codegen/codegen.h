// Prints the low-level IR as C++, and its static data as assembly.
#pragma once

#include <string>
#include <vector>

#include "compiler/codegen/debug_info.h"
#include "compiler/codegen/partition.h"

namespace beans::codegen {

// A translation unit. Compile it with -std=c++20 -fno-strict-aliasing -ffp-contract=off.
struct Part {
  std::string source;
  Effort effort = Effort::Full;
  DebugInfo debug_info;
};

struct Sources {
  std::vector<Part> parts;
  std::string data;
};

// If `defers_lines`, no part's source depends on where in their files its definitions stand. With the
// C name of a `library`, there is no `main`.
Sources generate_parts(const lir::Program& program, bool defers_lines, const std::string& library = {});

// The whole program as one translation unit.
std::string generate_cpp(const lir::Program& program, const std::string& library = {});

}  // namespace beans::codegen
