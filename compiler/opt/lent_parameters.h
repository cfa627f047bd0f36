// The parameters that Lean's own compiler would borrow, so that the caller keeps them for the whole call.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::opt {

// By function, in λpure as lowering leaves it: the positions of such parameters, among those whose types are
// marked in `of_interest`. Only the user's actions have any. `cycles` are those of the reference graph.
std::vector<std::vector<size_t>> find_lent_parameters(const ir::Program& program,
                                                      const ir::Components& cycles,
                                                      const std::vector<bool>& of_interest);

}  // namespace beans::opt
