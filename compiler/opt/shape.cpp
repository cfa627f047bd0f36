// Spells code as numbers. Variables and join points are numbered in the order of their first mention.
#include "compiler/opt/shape.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace beans::opt {
namespace {

void append_wide(uint64_t number, Recipe& shape) {
  shape.details.insert(shape.details.end(),
                       {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32U)});
}

}  // namespace

void Shapes::describe(const Instr& instr, TypeId type, Recipe& shape) {
  shape.details.insert(shape.details.end(), {static_cast<uint32_t>(instr.op), type.index,
                                             static_cast<uint32_t>(instr.args.size())});
  if (names_function(instr)) shape.inputs.push_back(representative(instr.callee));
  if (instr.op == Op::Primitive) shape.details.push_back(static_cast<uint32_t>(instr.primitive));
  if (instr.op == Op::Construct || instr.op == Op::Project) shape.details.push_back(instr.ctor);
  if (instr.op == Op::Project) shape.details.push_back(instr.field);
  if (instr.op != Op::Literal) return;
  append_wide(instr.bits, shape);
  shape.details.push_back(instr.text.size());
  shape.details.insert(shape.details.end(), instr.text.begin(), instr.text.end());
}

Recipe Shapes::of(const Function& function) {
  Recipe shape;
  std::unordered_map<VarId, uint32_t> variables;
  std::unordered_map<JoinId, uint32_t> joins;
  const auto mention = [&](VarId var) {
    shape.details.push_back(variables.try_emplace(var, variables.size()).first->second);
  };
  const auto declare = [&](const std::vector<Param>& params) {
    shape.details.push_back(params.size());
    for (const Param& param : params) {
      mention(param.var);
      shape.details.push_back(function.type_of(param.var).index);
    }
  };
  shape.details = {function.result.index, function.never_extract ? 1U : 0U};
  declare(function.params);
  for_each_block(function.body, [&](const Block& block) {
    const Exit& exit = block.exit;
    for (size_t number : {block.labels.size(), block.instrs.size(), exit.args.size(), exit.blocks.size(),
                          static_cast<size_t>(exit.kind)})
      shape.details.push_back(number);
    for (uint64_t label : block.labels) append_wide(label, shape);
    for (const Instr& instr : block.instrs) {
      describe(instr, function.type_of(instr.result), shape);
      for (VarId arg : instr.args) mention(arg);
      mention(instr.result);
    }
    if (exit.join.valid()) shape.details.push_back(joins.try_emplace(exit.join, joins.size()).first->second);
    declare(exit.params);
    for_each_operand(exit, mention);
  });
  return shape;
}

FunctionId Shapes::representative(FunctionId id) {
  if (program_[id].is_constant()) return id;
  // While its shape is being spelt, it stands for itself.
  const auto [entry, is_new] = representatives_.try_emplace(id, id);
  if (!is_new) return entry->second;
  Recipe shape = of(program_[id]);
  std::ranges::replace(shape.inputs, id, FunctionId());  // two loops may be equal, though each calls itself
  return entry->second = by_shape_.try_emplace(std::move(shape), id).first->second;
}

}  // namespace beans::opt
