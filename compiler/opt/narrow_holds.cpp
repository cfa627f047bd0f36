// A `keep_alive` of a cell or closure that this function has built keeps the resources in it instead, so
// nothing is built only to be kept. A standard stream needs no keeping at all.
#include <algorithm>
#include <set>
#include <utility>

#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/resources.h"
#include "compiler/opt/lifetimes.h"

namespace beans::opt {

using namespace ir;

namespace {

std::set<VarId> parts_to_keep(const Function& function, const Definitions& definitions,
                              const std::vector<bool>& holders, VarId whole) {
  std::set<VarId> kept;
  std::set<VarId> seen;
  for (std::vector<VarId> pending{whole}; !pending.empty();) {
    const VarId var = pending.back();
    pending.pop_back();
    const Instr* source = definitions.of(var);
    if (!seen.insert(var).second || !holders[function.type_of(var).index]) continue;
    if (source != nullptr && (source->op == Op::Construct || source->op == Op::Pap)) {
      pending.insert(pending.end(), source->args.begin(), source->args.end());
    } else if (source == nullptr || !source->is(Prim::handle_standard)) {
      kept.insert(var);
    }
  }
  return kept;
}

void narrow_holds_in(Function& function, const std::vector<bool>& holders) {
  const Definitions definitions(function);
  std::vector<std::pair<Block*, std::vector<Instr>>> rewritten;  // the definitions point into the old ones
  for_each_block(function.body, [&](Block& block) {
    if (std::ranges::none_of(block.instrs, [](const Instr& instr) { return instr.is(Prim::keep_alive); }))
      return;
    std::vector<Instr>& output = rewritten.emplace_back(&block, std::vector<Instr>()).second;
    for (const Instr& instr : block.instrs) {
      // `Runtime.hold` may be given any value.
      if (!instr.is(Prim::keep_alive) || !holders[function.type_of(instr.args[0]).index]) {
        output.push_back(instr);
        continue;
      }
      for (VarId part : parts_to_keep(function, definitions, holders, instr.args[0])) {
        Instr& hold = output.emplace_back(instr);
        hold.args[0] = part;
        hold.result = function.new_var(kUnit);
      }
      output.push_back({.op = Op::Literal, .result = instr.result, .span = instr.span});
    }
  });
  for (auto& [block, instrs] : rewritten) block->instrs = std::move(instrs);
}

}  // namespace

void narrow_holds(Program& program) {
  const std::vector<bool> holders = find_resource_holders(program);
  for (Function& function : program.functions) narrow_holds_in(function, holders);
}

}  // namespace beans::opt
