// It judges by the function's form in λRC. Later passes, such as `run-once`, may change the verdict.
#include "compiler/lir/advice.h"

#include <algorithm>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"

namespace beans::lir {
namespace {

// A small loop that calls nothing is worth a copy in its callers, which the optimiser of λpure does not make.
bool is_small_leaf(const ir::Function& function, FunctionId id, const std::vector<bool>& panics) {
  constexpr size_t kMostInstructions = 40;
  size_t size = 0;
  bool calls = false;
  for_each_normal_block(function, panics, [&](const ir::Block& block) {
    for (const ir::Instr& instr : block.instrs) {
      ++size;
      const bool loops = &instr == tail_call(block) && instr.callee == id;
      calls |= effects_of(instr).has(ir::kCalls) && !instr.args.empty() && !loops;
    }
  });
  return !calls && size <= kMostInstructions;
}

// Such as the lambda of a fork, which only calls the function that forked it.
bool is_wrapper(const ir::Function& function) {
  constexpr size_t kMostInstructions = 8;
  return function.body.exit.kind == ir::ExitKind::Return && function.body.instrs.size() <= kMostInstructions;
}

// Arithmetic on scalars does not count: it is quick to optimise, and far slower unoptimised.
size_t longest_path(const ir::Block& block) {
  size_t below = 0;
  for (const ir::Block& next : block.exit.blocks) {
    below = block.exit.kind == ir::ExitKind::Join ? below + longest_path(next)
                                                  : std::max(below, longest_path(next));
  }
  return below + std::ranges::count_if(block.instrs, [](const ir::Instr& instr) {
           return instr.op != ir::Op::Literal && instr.op != ir::Op::Project &&
                  !(instr.op == ir::Op::Primitive && primitive(instr.primitive).is_on_scalars());
         });
}

}  // namespace

void advise(const ir::Program& program, FunctionId id, const std::vector<bool>& panics, Function& function) {
  constexpr size_t kLongestOptimisedPath = 3000;
  const ir::Function& source = program[id];
  // A function that traces may still be hot, so only one that does little else is called cold.
  if (panics[id.index] && source.body.exit.kind == ir::ExitKind::Return && !program.is_way_in(id))
    function.heat = Heat::Rare;
  const ir::SourceDefinition* written = program.source_map.find(source.span);
  if (written != nullptr && written->is_cold && function.heat == Heat::Normal) function.heat = Heat::Cold;
  if (!function.recurs && std::ranges::count(find_loops(source), true) == 0 &&
      longest_path(source.body) > kLongestOptimisedPath) {
    function.heat = Heat::Once;
  } else if (source.inline_hint == ir::InlineHint::Never) {
    function.inlining = Inlining::Never;
  } else if (source.version == ir::Version::Guard) {
    function.inlining = Inlining::Always;
  } else if (is_small_leaf(source, id, panics) || is_wrapper(source)) {
    function.inlining = Inlining::Preferred;
  }
}

}  // namespace beans::lir
