// A loop of brief turns runs in strips: an inner loop takes a bounded number of turns, and then polls and
// goes back to the loop's own start. So the inner loop has no call and no load of a flag, and its
// values stay in registers.
//
// A loop `while i < stop` that raises `i` tests it against a nearer limit instead, which costs a turn
// nothing, and leaves the loop fit to vectorise. Any other loop counts its turns down.
//
//   join loop(i') {                            join loop(x') {
//     if not i' < stop { ... }                   join inner(x, left) strip {
//     join inner(i, limit) strip {                 ...
//       ...                                        if left - 1 = 0 { poll  jump loop(y) }
//       if i + 1 < limit { jump inner(...) }       jump inner(y, left - 1)
//       poll  jump loop(i + 1)                   }
//     }                                          jump inner(x', 1024)
//     jump inner(i', min(stop, i' + 1024))     }
//   }
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::scheduling {

// Each of `turns` ends in a jump back to a loop's start, or in a tail call of `function` itself.
void cut_into_strips(ir::Function& function, const std::vector<ir::Block*>& turns);

}  // namespace beans::scheduling
