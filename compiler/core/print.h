// Terms in Lean's notation, for messages.
#pragma once

#include <string>

#include "compiler/core/term.h"

namespace beans::core {

// Leaves out implicit arguments, and cuts very large terms short.
std::string to_string(const Term* term);

}  // namespace beans::core
