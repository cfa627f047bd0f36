// One walk over a function, for its summary.
#include "compiler/opt/summary.h"

#include <map>

namespace beans::opt {

bool hands_on(const Exit& exit, VarId var) {
  if (exit.kind == ExitKind::Return) return exit.value == var;
  return exit.kind == ExitKind::Jump && exit.args.size() == 1 && exit.args[0] == var;
}

Summary::Summary(const Function& summarised, FunctionId id)
    : function(summarised),
      size(code_size(summarised)),
      uses(count_uses(summarised)),
      inspected(summarised.vars.size()),
      loops(find_loops(summarised)) {
  std::map<std::pair<FunctionId, JoinId>, uint32_t> tail_calls;

  for_each_block(function.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      recursive |= names_function(instr) && instr.callee == id;
      if (instr.op == Op::Pap) closures.push_back(instr.callee);
      if (instr.op == Op::Project || instr.op == Op::Apply) inspected[instr.args[0].index] = true;
    }
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Case) {
      branches = true;
      inspected[exit.value.index] = true;
      --uses[exit.value.index];
    }
    if (exit.kind == ExitKind::Return)
      builds_result &= returns_last(block) && block.instrs.back().op == Op::Construct;
    if (!block.instrs.empty() && block.instrs.back().op == Op::Call &&
        hands_on(exit, block.instrs.back().result)) {
      ++tail_calls[{block.instrs.back().callee, exit.join}];
    }
  });

  for (const auto& [site, calls] : tail_calls) {
    const auto& [callee, continuation] = site;
    if (calls >= 2 && !(continuation.valid() && loops[continuation.index])) {
      local_callees.push_back({callee, continuation, calls});
    }
  }
}

}  // namespace beans::opt
