// Lists what a value may point to in the executable, and whether its code may run on another rank.
#pragma once

#include "compiler/lir/lir.h"

namespace beans::lir {

// `program` is what the passes have made of `source`.
std::vector<Listing> make_catalogue(const ir::Program& source, const Program& program);

}  // namespace beans::lir
