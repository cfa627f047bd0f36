// Spells code as numbers. Variables and join points are numbered in the order of their definitions.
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
  Recipe shape{.details = {function.result.index, function.never_extract ? 1U : 0U}};
  spell(function, function.params, function.body, nullptr, shape);
  return shape;
}

Recipe Shapes::of_scope(const Function& function, const Exit& join, const Numbering& outside) {
  Recipe shape{.details = {UINT32_MAX}};  // as no other shape begins
  spell(function, join.params, join.scope(), &outside, shape);
  return shape;
}

void Shapes::spell(const Function& function, const std::vector<Param>& params, const Block& code,
                   const Numbering* outside, Recipe& shape) {
  std::unordered_map<VarId, uint32_t> variables;
  std::unordered_map<JoinId, uint32_t> joins;
  const auto mention = [&](VarId var) {
    const auto own = variables.find(var);
    const bool is_own = own != variables.end();
    shape.details.insert(shape.details.end(), {is_own ? 0U : 1U, is_own ? own->second : outside->of(var)});
  };
  const auto declare = [&](const std::vector<Param>& declared) {
    shape.details.push_back(declared.size());
    for (const Param& param : declared) {
      variables.emplace(param.var, variables.size());
      shape.details.push_back(function.type_of(param.var).index);
    }
  };
  declare(params);
  for_each_block(code, [&](const Block& block) {
    const Exit& exit = block.exit;
    for (size_t number :
         {block.labels.size(), exit.args.size(), exit.blocks.size(), static_cast<size_t>(exit.kind)})
      shape.details.push_back(number);
    for (uint64_t label : block.labels) append_wide(label, shape);
    for (const Instr& instr : block.instrs) {
      if (outside != nullptr &&
          std::ranges::none_of(instr.args, [&](VarId arg) { return variables.contains(arg); })) {
        outside->add(instr);
        continue;
      }
      describe(instr, function.type_of(instr.result), shape);
      std::ranges::for_each(instr.args, mention);
      variables.emplace(instr.result, variables.size());
    }
    shape.details.push_back(UINT32_MAX);  // as no instruction begins
    // The join point of the scope itself is the one that is not defined in it.
    if (exit.kind == ExitKind::Join) joins.emplace(exit.join, joins.size());
    if (exit.kind == ExitKind::Jump)
      shape.details.push_back(joins.contains(exit.join) ? joins.at(exit.join) : UINT32_MAX);
    declare(exit.params);
    for_each_operand(exit, mention);
  });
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
