// It names the first obstacle that is left in the loop's fastest form. Whether a loop with none is worth
// vectorising, the C++ compiler decides.
#include "compiler/lir/loop_remarks.h"

#include <algorithm>

#include "compiler/lir/loop.h"

namespace beans::lir {
namespace {

const char* obstacle_in(const Instr& instr) {
  switch (instr.op) {
    case Op::Call:
    case Op::CallEntry:
    case Op::Poll: return "it calls a function";
    case Op::Inc:
    case Op::Dec:
    case Op::AllSmall:
      return instr.args[0].slot == Slot::Number ? "a Nat or Int in it may be big" : "its values are objects";
    case Op::Allocate: return "it allocates";
    case Op::SmallPrimitive: return instr.results.size() == 2 ? "a Nat or Int in it may be big" : nullptr;
    case Op::Primitive: break;
    default: return nullptr;
  }
  const ir::Primitive& called = ir::primitive(instr.primitive);
  if (instr.primitive == ir::Prim::array_push) return "an array may have to grow";
  if (instr.element && instr.primitive != ir::Prim::array_size) return "an index is tested in each turn";
  return instr.element || (called.is_on_scalars() && !called.has(ir::kSlow)) ? nullptr
                                                                             : "it calls the runtime";
}

std::string remark_on(const Function& function, const Loop& loop) {
  if (!loop.uses_array()) return {};
  const char* obstacle = nullptr;
  size_t exits = 0;
  for (BlockId block : loop.blocks) {
    for (const Instr& instr : function[block].instrs) {
      if (obstacle == nullptr) obstacle = obstacle_in(instr);
    }
    exits += std::ranges::count_if(function[block].exit.targets,
                                   [&](BlockId target) { return !loop.contains(target); });
  }
  const auto is_running_float = [&](Register param) {
    return (function.slot_of(param) == Slot::F64 || function.slot_of(param) == Slot::F32) &&
           !loop.is_fixed(function.operand(param));
  };
  if (obstacle == nullptr && exits > loop.turns.size()) obstacle = "it may end early";
  if (obstacle == nullptr && std::ranges::any_of(function[loop.header()].params, is_running_float))
    obstacle = "it combines floats, whose order is kept";
  return obstacle == nullptr ? "a loop that tests nothing in its turns, and can be vectorised"
                             : std::string("a loop that is not vectorised: ") + obstacle;
}

}  // namespace

std::vector<std::pair<Span, std::string>> remark_on_loops(const Program& program) {
  std::vector<std::pair<Span, std::string>> remarks;
  for (FunctionId id : Needed(program).functions) {
    const Function& function = program[id];
    if (function.heat != Heat::Normal) continue;
    for (const Loop& loop : Loop::innermost_of(function, Flow(function))) {
      if (!function[loop.header()].has_fast_copy)
        remarks.emplace_back(function.span, remark_on(function, loop));
    }
  }
  return remarks;
}

}  // namespace beans::lir
