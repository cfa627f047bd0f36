// Each term is copied once, before its first use.
#include "compiler/opt/constant_writer.h"

#include <algorithm>
#include <utility>

namespace beans::opt {

ConstantWriter::ConstantWriter(const Function& owner, TypeId type, Span span)
    : owner_(owner),
      constant_{.name = owner.name,
                .lean_name = owner.lean_name,
                .span = span,
                .result = type,
                .is_closed_term = true} {}

VarId ConstantWriter::copy(const ClosedTerm& term) {
  if (auto found = copied_.find(&term); found != copied_.end()) return found->second;
  Instr instr = term.instr;
  for (size_t i = 0; i < term.args.size(); ++i) instr.args[i] = copy(*term.args[i]);
  instr.result = constant_.new_var(term.variable.type, term.variable.name);
  return copied_[&term] = constant_.body.instrs.emplace_back(std::move(instr)).result;
}

Function ConstantWriter::returning(const ClosedTerm& term) {
  constant_.body.exit = Exit::ret(copy(term), constant_.span);
  return std::move(constant_);
}

Function ConstantWriter::returning(const Exit& join, const std::vector<const ClosedTerm*>& closed) {
  std::unordered_map<VarId, VarId> variables;
  std::unordered_map<JoinId, JoinId> joins;
  const auto define = [&](VarId& var) {
    const Variable& variable = owner_.vars[var.index];
    var = variables.emplace(var, constant_.new_var(variable.type, variable.name)).first->second;
  };
  const auto use = [&](VarId& var) {
    var = variables.contains(var) ? variables[var] : copy(*closed[var.index]);
  };
  Block scope = join.scope();
  for_each_block(scope, [&](Block& block) {
    for (Instr& instr : block.instrs) {
      std::ranges::for_each(instr.args, use);
      define(instr.result);
    }
    Exit& exit = block.exit;
    for_each_operand(exit, use);
    for (Param& param : exit.params) define(param.var);
    if (exit.kind == ExitKind::Join) joins.emplace(exit.join, constant_.new_join());
    if (exit.join == join.join) exit = Exit::ret(exit.args[0], exit.span);
    if (exit.join.valid()) exit.join = joins.at(exit.join);
  });
  std::ranges::move(scope.instrs, std::back_inserter(constant_.body.instrs));
  constant_.body.exit = std::move(scope.exit);
  return std::move(constant_);
}

}  // namespace beans::opt
