// Goes backwards from each update to the parameters that it may come from, and on to the callers.
#include "compiler/ir/analysis/updates.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/recursive_types.h"

namespace beans::ir {

Updates::Updates(const Program& program) {
  classify(program.types);
  const size_t count = program.functions.size();
  Graph callers(count);
  std::vector<bool> is_closure(count);
  std::vector<uint32_t> appliers;
  std::set<uint32_t> pending;
  for (uint32_t id = 0; id < count; ++id) {
    pending.insert(id);
    in_parameters_.emplace_back(program.functions[id].params.size());
    for_each_instr(program.functions[id].body, [&](const Instr& instr) {
      if (instr.op == Op::Call) callers[instr.callee.index].push_back(id);
      if (instr.op == Op::Pap) is_closure[instr.callee.index] = true;
      if (instr.op == Op::Apply) appliers.push_back(id);
    });
  }
  for (Kinds known_to_appliers = 0; !pending.empty();) {
    const uint32_t id = pending.extract(std::prev(pending.end())).value();
    const Function& function = program.functions[id];
    const std::vector<Kinds> updated = trace(function, 0);
    for (size_t i = 0; i < function.params.size(); ++i) {
      const Kinds kinds = updated[function.params[i].var.index];
      if (kinds != std::exchange(in_parameters_[id][i], kinds))
        pending.insert(callers[id].begin(), callers[id].end());
      if (is_closure[id]) by_closures_ |= kinds;
    }
    if (pending.empty() && by_closures_ != std::exchange(known_to_appliers, by_closures_))
      pending.insert(appliers.begin(), appliers.end());
  }
}

void Updates::classify(const TypeTable& types) {
  constexpr int kSequenceBits = std::popcount(kSequences);
  const Graph parts = parts_of_types(types);
  const Components components = find_components(parts);
  own_ = within_ = std::vector<Kinds>(types.size());
  size_t sequences = 0;
  size_t cells = 0;
  for (const std::vector<uint32_t>& members : components.members) {
    Kinds all = 0;
    for (uint32_t type : members) {
      const TypeKind kind = types.kind(TypeId(type));
      if (kind == TypeKind::Array || kind == TypeKind::String)
        own_[type] = Kinds{1} << sequences++ % kSequenceBits;
      if (kind == TypeKind::Thunk || (kind == TypeKind::Data && components.on_cycle[type]))
        own_[type] = Kinds{1} << (kSequenceBits + cells++ % (64 - kSequenceBits));
      all |= kind == TypeKind::Function || kind == TypeKind::World ? ~Kinds{0} : own_[type];
      for (uint32_t part : parts[type]) all |= within_[part];
    }
    for (uint32_t type : members) within_[type] = all;
  }
}

Updates::Kinds Updates::passed_on(const Function& function, const Instr& instr, VarId arg) const {
  if (function.type_of(arg) == kWorld && !effects_of(instr).has(kCalls | kShares)) return 0;
  return within(function.type_of(arg)) & within(function.type_of(instr.result));
}

Updates::Kinds Updates::by(const Function& function, const Instr& instr, size_t position) const {
  const TypeId type = function.type_of(instr.args[position]);
  if (instr.op == Op::Call) return in_parameters_[instr.callee.index][position];
  if (instr.op == Op::Apply) return by_closures_ & within(type);
  const Effects effects = effects_of(instr);
  // To force a thunk grows it, and a stream by all that its first thunk reaches.
  if (effects.has(kUpdates) || instr.is(Prim::thunk_get)) return position == 0 ? own_[type.index] : 0;
  // Whoever gets it from the reference or the task may update it.
  const bool hands_over =
      effects.has(kShares | kActs) && type != kWorld && !primitive(instr.primitive).params[position].borrowed;
  return hands_over ? within(type) : 0;
}

std::vector<Updates::Kinds> Updates::trace(const Function& function, Kinds in_result) const {
  std::vector<const Block*> blocks;
  Kinds built = 0;  // a cell that is taken apart may be reused for one of these
  for_each_block(function.body, [&](const Block& block) {
    blocks.push_back(&block);
    for (const Instr& instr : block.instrs) {
      if (instr.op == Op::Construct && !instr.args.empty())
        built |= own_[function.type_of(instr.result).index];
    }
  });
  std::ranges::reverse(blocks);
  const Definitions definitions(function);
  std::vector<Kinds> updated(function.vars.size());
  const bool has_loops = std::ranges::count(find_loops(function), true) != 0;
  for (bool again = true; std::exchange(again, false);) {
    const auto mark = [&](VarId var, Kinds kinds) {
      kinds &= within(function.type_of(var));
      again |= has_loops && (kinds & ~updated[var.index]) != 0;
      updated[var.index] |= kinds;
    };
    for (const Block* block : blocks) {
      const Exit& exit = block->exit;
      if (exit.kind == ExitKind::Return) mark(exit.value, in_result);
      for (size_t i = 0; i < exit.args.size(); ++i)
        mark(exit.args[i], updated[definitions.params_of(exit.join)[i].var.index]);
      for (size_t left = block->instrs.size(); left-- > 0;) {
        const Instr& instr = block->instrs[left];
        if (instr.op == Op::Project) mark(instr.args[0], built & own_[function.type_of(instr.args[0]).index]);
        for (size_t i = 0; i < instr.args.size(); ++i) {
          const VarId arg = instr.args[i];
          mark(arg, by(function, instr, i) | (updated[instr.result.index] & passed_on(function, instr, arg)));
        }
      }
    }
  }
  return updated;
}

}  // namespace beans::ir
