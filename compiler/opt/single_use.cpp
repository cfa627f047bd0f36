// Gives a closed term back to the code that it came from, if that runs only once. There it is computed once
// anyway, and unlike a constant it can be updated in place and freed.
//
// The constant becomes a function of a unit, which `inline` then moves to its one caller.
#include <utility>

#include "compiler/opt/passes.h"

namespace beans::opt {

void single_use(Workspace& workspace) {
  Program& program = workspace.program;
  std::vector<bool> is_given_back = find_single_calls(program);
  for (size_t id = 0; id < is_given_back.size(); ++id) {
    Function& function = program.functions[id];
    is_given_back[id] = is_given_back[id] && function.is_closed_term && function.is_constant();
    if (is_given_back[id]) function.params.push_back({function.new_var(kUnit)});
  }
  for (Function& function : program.functions) {
    for_each_block(function.body, [&](Block& block) {
      for (Instr& instr : std::exchange(block.instrs, {})) {
        if (instr.op == Op::Call && is_given_back[instr.callee.index]) {
          instr.args = {function.new_var(kUnit)};
          block.instrs.push_back({.op = Op::Literal, .result = instr.args[0], .span = instr.span});
        }
        block.instrs.push_back(std::move(instr));
      }
    });
  }
  workspace.forget(is_given_back);
}

}  // namespace beans::opt
