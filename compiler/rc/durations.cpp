// See durations.h.
#include "compiler/rc/durations.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "compiler/ir/primitives.h"
#include "compiler/rc/calls.h"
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
  static const std::set<std::string_view> names = {
      "array_size", "array_has",    "array_get",  "string_length", "string_byte_size", "string_byte",
      "string_get", "string_width", "nat_log2",   "u8_of_nat",     "u16_of_nat",       "u32_of_nat",
      "u64_of_nat", "u64_of_int",   "int_of_i64", "is_shared",     "is_contended"};
  return names.contains(called.name) ||
         (is_scalar(called.result) && std::all_of(called.params.begin(), called.params.end(), is_scalar));
}

// But for a copy if it is shared, and for growth, which earlier updates have paid for.
bool updates_one_element(const Primitive& called) {
  return called.has(kHasUniqueForm) || called.name == "string_push";
}

}  // namespace

SmallForm small_form(const Instr& instr) {
  static const std::set<std::string_view> exact = {
      "nat_eq",  "nat_lt",          "nat_le", "nat_sub", "nat_div", "nat_mod",     "nat_and",  "nat_or",
      "nat_xor", "nat_shift_right", "int_eq", "int_lt",  "int_le",  "int_nat_abs", "int_emod", "int_to_nat"};
  static const std::set<std::string_view> may_overflow = {"nat_add", "nat_mul",  "nat_to_int",
                                                          "int_add", "int_sub",  "int_mul",
                                                          "int_neg", "int_ediv", "nat_of_u64"};
  if (instr.op != Op::Primitive) return SmallForm::None;
  const std::string_view name = primitive(instr.primitive).name;
  if (exact.contains(name)) return SmallForm::Exact;
  return may_overflow.contains(name) ? SmallForm::MayOverflow : SmallForm::None;
}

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
  if (small_form(instr) != SmallForm::None) return Duration::LongIfBig;
  const Primitive& called = primitive(instr.primitive);
  const bool is_brief = updates_one_element(called) ? instr.unique || !stays_shared_[instr.args[0].index]
                                                    : takes_constant_time(called);
  return is_brief ? Duration::Brief : Duration::Long;
}

}  // namespace beans::rc
