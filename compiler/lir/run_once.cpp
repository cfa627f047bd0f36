// Finds the functions that no input can make hot: they have no loop, and only a few paths lead to them, none
// through a loop, a recursion or a closure. Most of `main`, and most constants, are such.
#include <algorithm>

#include "compiler/lir/flow.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

constexpr size_t kOften = 50;

std::vector<bool> find_blocks_in_loops(const Function& function) {
  ir::Graph jumps(function.blocks.size());
  for (size_t i = 0; i < jumps.size(); ++i) {
    for (BlockId target : function.blocks[i].exit.targets) jumps[i].push_back(target.index);
  }
  return ir::find_components(jumps).on_cycle;
}

}  // namespace

void run_once(Program& program) {
  const Needed needed(program);
  ir::Graph calls(program.functions.size());
  std::vector<size_t> runs(calls.size());
  std::vector<bool> loops(calls.size());
  runs[program.entry.index] = 1;
  for (const Export& exported : program.exports) runs[exported.function.index] = kOften;
  for (DatumId id : needed.data) {
    const Datum& datum = program.data[id.index];
    for (FunctionId function : datum.functions) {
      if (function.valid()) runs[function.index] += datum.kind == Datum::Kind::Lazy ? 1 : kOften;
    }
  }
  for (FunctionId id : needed.functions) {
    const std::vector<bool> is_in_loop = find_blocks_in_loops(program[id]);
    for (BlockId block : Flow(program[id]).order) {
      if (is_in_loop[block.index]) loops[id.index] = true;
      for (const Instr& instr : program[id][block].instrs) {
        if (!instr.callee.valid()) continue;
        calls[id.index].push_back(instr.callee.index);
        if (is_in_loop[block.index]) runs[instr.callee.index] = kOften;
      }
    }
  }

  const ir::Components components = ir::find_components(calls);
  for (size_t i = components.members.size(); i-- > 0;) {
    for (uint32_t caller : components.members[i]) {
      const size_t times = components.on_cycle[caller] ? kOften : std::min(runs[caller], kOften);
      for (uint32_t callee : calls[caller]) runs[callee] += times;
      Function& function = program.functions[caller];
      if (times < kOften && !loops[caller] && function.heat != Heat::Rare) function.heat = Heat::Once;
    }
  }
}

}  // namespace beans::lir
