// Passes write a Move to hand a value to the registers that expect it. This takes those out again.
#include <utility>

#include "compiler/lir/flow.h"
#include "compiler/lir/passes.h"

namespace beans::lir {

void propagate_copies(Function& function) {
  std::vector<std::optional<Operand>> originals(function.registers.size());
  std::vector<bool> is_small(function.registers.size());
  const auto replace = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) {
      if (operand.is_register() && originals[operand.value])
        operand = originals[operand.value]->as(operand.slot);
    }
  };
  const auto is_needless = [&](Instr& instr) {
    replace(instr.args);
    if (instr.op == Op::Primitive && ir::primitive(instr.primitive).has(ir::kSmallResult))
      is_small[instr.results[0].index] = true;
    if (instr.op == Op::Inc || instr.op == Op::Dec)
      return !instr.args[0].is_register() || is_small[instr.args[0].value];
    if (instr.op != Op::Move ||
        (instr.args.size() == 1 && !are_alike(instr.args[0].slot, function.slot_of(instr.results[0]))))
      return false;
    for (size_t i = 0; i < instr.args.size(); ++i) {
      originals[instr.results[i].index] = instr.args[i];
      if (instr.args[i].is_register() && function.registers[instr.args[i].value].name.empty())
        function.registers[instr.args[i].value].name = function.registers[instr.results[i].index].name;
    }
    return true;
  };
  for (BlockId id : Flow(function).order) {
    Block& block = function[id];
    for (Instr& instr : std::exchange(block.instrs, {})) {
      if (!is_needless(instr)) block.instrs.push_back(std::move(instr));
    }
    replace(block.exit.args);
  }
}

}  // namespace beans::lir
