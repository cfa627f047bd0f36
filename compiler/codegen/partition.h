// Cuts a program into parts that compile side by side, and of which an edit changes few.
#pragma once

#include <map>
#include <vector>

#include "compiler/codegen/names.h"

namespace beans::codegen {

// How hard the C++ compiler is to try. The last is for the parts with loops that may be vectorised: other
// code gains nothing from more instructions, and by chance may lose.
enum class Effort : uint8_t { None, Little, Full, Vectors };

// The functions that one part defines.
struct Share {
  Effort effort = Effort::Full;
  std::map<lir::FunctionId, bool>
      functions;  // with whether it is local: no other part refers to this definition
};

// The largest first.
std::vector<Share> partition(const Names& names);

}  // namespace beans::codegen
