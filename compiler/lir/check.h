// Checks the low-level IR. It cannot see ownership, which is checked on λRC.
#pragma once

#include "compiler/lir/lir.h"

namespace beans::lir {

// Throws std::logic_error unless each register is set before it is used, on every path, and each call, jump
// and return passes the slots that are expected.
void check(const Program& program);

// The same, and no compound operation is left: a back end can take it.
void check_finished(const Program& program);

}  // namespace beans::lir
