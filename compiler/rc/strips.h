// A loop of brief turns runs in strips: an inner loop counts a fixed number of turns down, and then
// polls and goes back to the loop's own start. So the inner loop has no call and no load of a flag, and
// the C++ compiler keeps its values in registers.
//
//   join loop(x') {
//     join strip(x, left) {
//       ...
//       fewer = left - 1
//       case fewer | 0 { poll  jump loop(y) } | _ { jump strip(y, fewer) }
//     }
//     jump strip(x', 1024)
//   }
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::rc {

// Each of `turns` ends in a jump back to a loop's start, or in a tail call of `function` itself.
void cut_into_strips(ir::Function& function, const std::vector<ir::Block*>& turns);

// For each join point, whether it is such an inner loop, which cannot take more turns than a strip has.
std::vector<bool> find_strips(const ir::Function& function);

}  // namespace beans::rc
