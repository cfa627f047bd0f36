// The index of definitions, and the search for loops, each take one walk over the function.
#include "compiler/ir/analysis/definitions.h"

#include <unordered_map>

namespace beans::ir {

Definitions::Definitions(const Function& function)
    : instrs(function.vars.size()), joins(function.join_count) {
  for_each_block(function.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      if (instr.result.valid()) instrs[instr.result.index] = &instr;
    }
    if (block.exit.kind == ExitKind::Join) joins[block.exit.join.index] = &block.exit;
  });
}

bool Definitions::is_projection(VarId var, VarId value, uint32_t field) const {
  const Instr* source = of(var, Op::Project);
  return source != nullptr && source->args[0] == value && source->field == field;
}

bool may_fill_word(const Definitions& definitions, VarId word) {
  const Instr* instr = definitions.of(word, Op::Primitive);
  if (instr == nullptr) return true;
  const Instr* literal = instr->args.size() == 2 ? definitions.of(instr->args[1], Op::Literal) : nullptr;
  switch (instr->primitive) {
    case Prim::u8_widen:
    case Prim::u16_widen:
    case Prim::u32_widen:
    case Prim::u64_mod:
    case Prim::u64_div:
    case Prim::u64_shift_right: return false;
    case Prim::u64_and: return literal != nullptr && literal->bits > INT64_MAX;
    default: return true;
  }
}

std::vector<bool> find_loops(const Function& function) {
  std::vector<bool> loops(function.join_count);
  std::vector<bool> entered(function.join_count);
  // Blocks come in order, a join point's scope before its body, and nothing after that can jump to it.
  std::unordered_map<const Block*, JoinId> bodies;
  for_each_block(function.body, [&](const Block& block) {
    if (auto body = bodies.find(&block); body != bodies.end()) entered[body->second.index] = true;
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Join) bodies.emplace(&exit.body(), exit.join);
    if (exit.kind == ExitKind::Jump && entered[exit.join.index]) loops[exit.join.index] = true;
  });
  return loops;
}

}  // namespace beans::ir
