// The table of operations, and the program's shared data.
#include "compiler/lir/lir.h"

#include <algorithm>
#include <utility>

namespace beans::lir {
namespace {

constexpr OpInfo kOps[] = {
#define BEANS_OP(name, footprint, pass) {#name, Footprint::footprint, pass},
#include "compiler/lir/ops.def"
#undef BEANS_OP
};

bool is_word(Slot slot) { return repr::is_reference(slot) || slot == Slot::Token; }

// A primitive may release what it takes, and what it gives may have to be released.
Footprint footprint_of_primitive(ir::Prim called) {
  const ir::Primitive& row = ir::primitive(called);
  const auto is_owned = [](const ir::TypePattern& type) { return !type.borrowed && !type.is_scalar(); };
  if (!ir::Effects{row.effects}.only_computes() || std::ranges::any_of(row.params, is_owned))
    return Footprint::Any;
  return is_owned(row.result) && !row.has(ir::kSmallResult) ? Footprint::Adds : Footprint::Repeatable;
}

}  // namespace

bool are_alike(Slot a, Slot b) { return a == b || (is_word(a) && is_word(b)); }

const OpInfo& info(Op op) { return kOps[static_cast<size_t>(op)]; }

Footprint footprint_of(const Instr& instr) {
  if (instr.op == Op::Primitive) return footprint_of_primitive(instr.primitive);
  // A big number holds nothing.
  if (instr.op == Op::Dec && instr.args[0].slot == Slot::Number) return Footprint::Adds;
  return info(instr.op).footprint;
}

Slots Function::parameter_slots() const {
  Slots slots;
  for (Register param : (*this)[entry].params) slots.push_back(slot_of(param));
  return slots;
}

FunctionId Program::add(Function function) {
  functions.push_back(std::move(function));
  return FunctionId(functions.size() - 1);
}

Operand Program::intern(Datum datum, Slot slot) {
  const auto [entry, is_new] = interned_.try_emplace(std::move(datum), DatumId(data.size()));
  if (is_new) data.push_back(entry->first);
  return Operand::of(entry->second, slot);
}

const Record& Program::record_of(const std::vector<Slots>& fields) {
  const auto [entry, is_new] = records_.try_emplace(fields);
  if (is_new) entry->second = repr::make_record(fields);
  return entry->second;
}

}  // namespace beans::lir
