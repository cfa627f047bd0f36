// Builds the body of one IR function from top to bottom, and drops what it does not use.
#include "compiler/lower/function_builder.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace beans::lower {

ir::VarId FunctionBuilder::emit(ir::Instr instr, ir::TypeId type) {
  instr.result = function_.new_var(type);
  block_->instrs.push_back(std::move(instr));
  return block_->instrs.back().result;
}

ir::Exit& FunctionBuilder::end_block(ir::Exit exit) { return block_->exit = std::move(exit); }

ir::Exit& FunctionBuilder::open_join(Span span) {
  ir::Exit& join = end_block(ir::Exit::define_join(function_.new_join(), {}, {}, {}, span));
  block_ = &join.scope();
  return join;
}

ir::Exit& FunctionBuilder::open_value_join(Span span) {
  ir::Exit& join = open_join(span);
  value_joins_.insert(join.join);
  return join;
}

void FunctionBuilder::remove_unused() {
  std::vector<bool> used(function_.vars.size());
  sweep(function_.body, used);
}

bool FunctionBuilder::is_unused_computation(const ir::Exit& join, const std::vector<bool>& used) const {
  if (!value_joins_.contains(join.join) || join.params.empty() || used[join.params[0].var.index])
    return false;
  bool pure = true;
  ir::for_each_instr(join.scope(),
                     [&](const ir::Instr& instr) { pure = pure && !ir::must_run(function_, instr); });
  return pure;
}

// Goes backwards, so every use of a variable is seen before its definition.
void FunctionBuilder::sweep(ir::Block& block, std::vector<bool>& used) {
  std::vector<ir::Instr> following;
  ir::Exit& exit = block.exit;
  if (exit.kind == ir::ExitKind::Join) sweep(exit.body(), used);
  if (exit.kind == ir::ExitKind::Join && is_unused_computation(exit, used)) {
    ir::Block body = std::move(exit.body());
    following = std::move(body.instrs);
    exit = std::move(body.exit);
  } else if (exit.kind == ir::ExitKind::Join) {
    sweep(exit.scope(), used);
  } else {
    for (ir::Block& arm : exit.blocks) sweep(arm, used);
    if (exit.value.valid()) used[exit.value.index] = true;
    for (ir::VarId arg : exit.args) used[arg.index] = true;
  }

  for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) {
    if (!used[instr->result.index] && !ir::must_run(function_, *instr)) continue;
    used[instr->result.index] = true;
    for (ir::VarId arg : instr->args) used[arg.index] = true;
  }
  std::erase_if(block.instrs, [&](const ir::Instr& instr) { return !used[instr.result.index]; });
  std::move(following.begin(), following.end(), std::back_inserter(block.instrs));
}

}  // namespace beans::lower
