// Questions that several passes ask about instructions and functions.
#pragma once

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/recursive_types.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/ir.h"

namespace beans::opt {

using namespace ir;  // the optimiser speaks of nothing else

inline bool names_function(const Instr& instr) { return instr.op == Op::Call || instr.op == Op::Pap; }
bool same_literal(const Instr& a, const Instr& b);

// How much may be inlined so far. Which calls are shared, delayed or made constants is settled within the
// first two horizons, where the code is inlined no further than Lean's own compiler inlines it.
enum class Horizon : uint8_t {
  Plumbing,  // lambdas, definitions of one step, and monads and loops: the library's, or marked inline
  Lean,      // and all else that is marked inline
  Everything,
};
bool is_within(Horizon horizon, const TypeTable& types, const Function& function);

// A measure of how much machine code the function will be.
size_t code_size(const Function& function);
// Whether the block ends by returning the result of its last instruction.
bool returns_last(const Block& block);

// `E` is Exit or const Exit.
template <class E, class Visit>
void for_each_operand(E& exit, Visit&& visit) {
  if (exit.kind == ExitKind::Return || exit.kind == ExitKind::Case) visit(exit.value);
  for (auto& arg : exit.args) visit(arg);
}

// Whether the scope of a join point is left only by jumps to that, and has only instructions and exits that
// are allowed. It asks about them in order, and stops at the first that is not.
template <class AllowsInstr, class AllowsExit>
bool only_computes_parameters(const Exit& join, AllowsInstr allows_instr, AllowsExit allows_exit) {
  std::unordered_set<JoinId> own{join.join};
  for (std::vector<const Block*> pending{&join.scope()}; !pending.empty();) {
    const Block& block = *pending.back();
    pending.pop_back();
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Join) own.insert(exit.join);
    if (exit.kind == ExitKind::Return || (exit.kind == ExitKind::Jump && !own.contains(exit.join)) ||
        !std::ranges::all_of(block.instrs, allows_instr) || !allows_exit(exit))
      return false;
    for (size_t i = exit.blocks.size(); i-- > 0;) pending.push_back(&exit.blocks[i]);
  }
  return true;
}

// By function: how many calls and closures name it. The roots count as named once more.
std::vector<uint32_t> count_references(const Program& program);
// By function: whether it has one call, in code that runs at most once.
std::vector<bool> find_single_calls(const Program& program);
// The entry and the exports; or every function, in a program that has none.
std::vector<FunctionId> roots(const Program& program);

}  // namespace beans::opt
