// The effects of each operation. Those of the primitives stand in their table.
#include "compiler/ir/effects.h"

#include <algorithm>

#include "compiler/ir/ir.h"

namespace beans::ir {

Effects effects_of(const Instr& instr) {
  switch (instr.op) {
    case Op::Literal:
    case Op::Construct:
    case Op::Project:
    case Op::Pap:
    case Op::Hole: return {};
    case Op::MakeArray: return {kComputes | kAllocates};
    case Op::Primitive: return {kComputes | primitive(instr.primitive).effects};
    case Op::Call:
    case Op::Apply: return {kComputes | kCalls};
    case Op::Fork: return {kComputes | kSpawns | kShares};
    case Op::Await: return {kComputes | kShares | kBlocks};
    case Op::EmptyContext:
    case Op::Extend:
    case Op::Plug:
    case Op::Inc:
    case Op::Dec:
    case Op::Open:
    case Op::Reset:
    case Op::Reserve:
    case Op::Poll: break;
  }
  return {kCounts};
}

bool must_run(const Function& function, const Instr& instr) {
  const Effects effects = effects_of(instr);
  const auto is_world = [&](VarId arg) { return function.type_of(arg) == kWorld; };
  return effects.has(kActs | kReports | kNoReturn) || (instr.may_wait && !effects.is_free()) ||
         (effects.has(kCalls) && std::ranges::any_of(instr.args, is_world));
}

}  // namespace beans::ir
