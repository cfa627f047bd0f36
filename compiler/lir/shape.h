// What a function does, apart from what it calls and from the numbering of its registers and blocks.
#pragma once

#include <string>
#include <vector>

#include "compiler/lir/lir.h"

namespace beans::lir {

// Of a function that the passes have finished. Two with the same code, callees and data behave alike.
struct Shape {
  explicit Shape(const Function& function);

  std::string code;                 // not text
  std::vector<FunctionId> callees;  // one for each call, in order
  std::vector<DatumId> data;        // one for each mention, in order
  size_t size = 0;                  // instructions and exits
};

}  // namespace beans::lir
