// The low-level IR as text, for people. Nothing reads it back.
#pragma once

#include <string>

#include "compiler/lir/lir.h"

namespace beans::lir {

// The data and the functions that the entry needs.
std::string print(const Program& program);

}  // namespace beans::lir
