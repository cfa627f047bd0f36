// A named transformation of a whole program.
#pragma once

#include <string_view>

#include "compiler/ir/ir.h"

namespace beans::ir {

struct Pass {
  std::string_view name;  // by which it is dumped or turned off
  void (*run)(Program&);
};

}  // namespace beans::ir
