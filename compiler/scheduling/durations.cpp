// See durations.h.
#include "compiler/scheduling/durations.h"

#include "compiler/ir/primitives.h"
#include "compiler/rc/ownership.h"

namespace beans::scheduling {

using namespace ir;

Durations::Durations(const Function& function) : stays_shared_(function.vars.size()) {
  for_each_instr(function.body, [&](const Instr& instr) {
    if (instr.op == Op::Inc) stays_shared_[instr.args[0].index] = true;
    if (rc::is_immortal(instr) || (rc::is_read(instr) && stays_shared_[instr.args[0].index]))
      stays_shared_[instr.result.index] = true;
  });
}

Duration Durations::of(const Instr& instr) const {
  if (rc::is_immortal(instr)) return Duration::Brief;  // a constant is made once
  if (effects_of(instr).has(kCalls | kSpawns | kBlocks)) return Duration::Long;
  if (instr.op != Op::Primitive || instr.has(kBriefReport)) return Duration::Brief;
  if (instr.has(kHasSmallForm) && !instr.has(kConstantTime)) return Duration::LongIfBig;
  const bool is_brief =
      instr.has(kOneElement) ? instr.unique || !stays_shared_[instr.args[0].index] : instr.has(kConstantTime);
  return is_brief ? Duration::Brief : Duration::Long;
}

}  // namespace beans::scheduling
