// Drops the loads and other plain steps whose results nothing uses.
#include <algorithm>
#include <utility>

#include "compiler/lir/flow.h"
#include "compiler/lir/passes.h"

namespace beans::lir {

void dead_slots(Program& program) {
  for (FunctionId id : Needed(program).functions) {
    Function& function = program[id];
    const Flow flow(function);
    const Liveness liveness(function, flow);
    for (BlockId which : flow.order) {
      Block& block = function[which];
      RegisterSet live = liveness.before(block, block.instrs.size());
      std::vector<Instr> kept;
      for (size_t i = block.instrs.size(); i-- > 0;) {
        Instr& instr = block.instrs[i];
        const bool is_used =
            std::ranges::any_of(instr.results, [&](Register result) { return live.contains(result); });
        if (!is_used && footprint_of(instr) == Footprint::None) continue;
        Liveness::step_back(instr, live);
        kept.push_back(std::move(instr));
      }
      block.instrs.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
    }
  }
}

}  // namespace beans::lir
