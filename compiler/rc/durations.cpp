// See durations.h.
#include "compiler/rc/durations.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/primitives.h"
#include "compiler/rc/ownership.h"

namespace beans::rc {

using namespace ir;

namespace {

bool is_scalar(const TypePattern& type) {
  static const std::set<std::string_view> names = {"bool", "u8", "u16", "u32", "u64", "f32", "f64"};
  return names.contains(type.name);
}

// A primitive that is not known here is taken for long, which costs no more than a poll.
bool takes_constant_time(const Primitive& called) {
  return called.has(kConstantTime) ||
         (is_scalar(called.result) && std::all_of(called.params.begin(), called.params.end(), is_scalar));
}

}  // namespace

Durations::Durations(const Function& function) : stays_shared_(function.vars.size()) {
  for_each_instr(function.body, [&](const Instr& instr) {
    if (instr.op == Op::Inc) stays_shared_[instr.args[0].index] = true;
    if (is_immortal(instr) || (is_read(instr) && stays_shared_[instr.args[0].index]))
      stays_shared_[instr.result.index] = true;
  });
}

Duration Durations::of(const Instr& instr) const {
  switch (instr.op) {
    case Op::Call: return instr.args.empty() ? Duration::Brief : Duration::Long;  // a constant is made once
    case Op::Apply:
    case Op::Fork:
    case Op::Await: return Duration::Long;
    case Op::Primitive: break;
    default: return Duration::Brief;
  }
  if (instr.has(kHasSmallForm)) return Duration::LongIfBig;
  const Primitive& called = primitive(instr.primitive);
  const bool is_brief = called.has(kOneElement) ? instr.unique || !stays_shared_[instr.args[0].index]
                                                : takes_constant_time(called);
  return is_brief ? Duration::Brief : Duration::Long;
}

}  // namespace beans::rc
