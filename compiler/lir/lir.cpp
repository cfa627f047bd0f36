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
  if (row.is_on_scalars()) return Footprint::None;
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

bool ends_in_call(const Block& block) {
  if (block.exit.kind != ExitKind::Return || block.instrs.empty()) return false;
  const Instr& last = block.instrs.back();
  const auto is_result = [](Operand returned, Register result) {
    return returned.is_register() && returned.as_register() == result;
  };
  return (last.op == Op::Call || last.op == Op::CallEntry) &&
         std::ranges::equal(block.exit.args, last.results, is_result);
}

Slots Function::slots_of(const std::vector<Register>& which) const {
  Slots slots;
  for (Register one : which) slots.push_back(slot_of(one));
  return slots;
}

Function helper_of(const Function& served, const std::string& job, Slots result) {
  return {.name = served.name + ' ' + job,
          .label = served.label + ' ' + without_counters(job),
          .span = served.span,
          .result = std::move(result)};
}

std::string without_counters(std::string_view name) {
  std::string kept;
  while (!name.empty()) {
    const size_t mark = name.starts_with("✝")                         ? sizeof("✝") - 1
                        : name.substr(0, 1).find_first_of(".' ") == 0 ? 1
                                                                      : 0;
    const size_t end = std::min(name.find_first_not_of("0123456789", mark), name.size());
    const bool is_counter = mark != 0 && end > mark;
    if (!is_counter) kept += name.front();
    name.remove_prefix(is_counter ? end : 1);
  }
  return kept;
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
