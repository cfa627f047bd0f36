// Static data, as assembly. A panic's message names its line, so data kept in C++ would have to be compiled
// again whenever a line moves.
#pragma once

#include <string>

#include "compiler/codegen/names.h"

namespace beans::codegen {

// It defines the name under which each function knows each datum, and leaves the current section as it was.
std::string write_data(const Names& names);

}  // namespace beans::codegen
