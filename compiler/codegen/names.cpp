// Each structure is defined once, however often it is asked for.
#include "compiler/codegen/names.h"

#include <algorithm>

namespace beans::codegen {

using namespace lir;

std::string Names::function(FunctionId id) const {
  const std::string name = identifier(program[id].name);
  return fmt::format("{}_f{}", name.empty() ? "anonymous" : name, id.index);
}

std::string Names::constant(Operand operand) const {
  if (operand.kind == Operand::Kind::Datum) {
    std::string name = datum(operand.value);
    switch (program[operand].kind) {
      case Datum::Kind::Table: return fmt::format("BEANS_TABLE({})", name);
      case Datum::Kind::Code: return function(program[operand].functions[0]);
      case Datum::Kind::Digits: return quote(program[operand].text);
      case Datum::Kind::Site: return '&' + name;
      case Datum::Kind::Lazy: return name + ", " + function(program[operand].functions[0]);
      case Datum::Kind::ForkKind: return name;
      default: return "(Word)&" + name;
    }
  }
  if (repr::is_reference(operand.slot) && operand.value % 2 == 1)
    return fmt::format("BEANS_SMALL({}U)", operand.value / 2);
  if (operand.slot == Slot::Address) return "nullptr";
  if (are_alike(operand.slot, Slot::Word)) return "Word()";
  if (operand.slot == Slot::F32)
    return fmt::format("__builtin_bit_cast(float, uint32_t({:#x}U))", operand.value);
  if (operand.slot == Slot::F64)
    return fmt::format("__builtin_bit_cast(double, uint64_t({:#x}U))", operand.value);
  return fmt::format("{}({}U)", cpp_type(operand.slot), operand.value);
}

std::string Names::members(const Slots& slots) {
  std::string text;
  for (size_t i = 0; i < slots.size(); ++i) text += fmt::format(" {} s{};", cpp_type(slots[i]), i);
  return text;
}

std::string Names::packed_type(const Slots& slots) {
  if (slots.empty()) return "Unit";
  if (slots.size() == 1) return std::string(cpp_type(slots[0]));
  const std::string body = fmt::format("static constexpr unsigned kRefs = {};{}",
                                       std::ranges::count_if(slots, repr::is_reference), members(slots));
  const auto [entry, is_new] = by_members_.try_emplace(body, fmt::format("Flat{}", by_members_.size()));
  if (is_new) structures_.line("struct {} {{ {} }};", entry->second, body);
  return entry->second;
}

std::string Names::pack(const Slots& slots, const Expressions& values) {
  return slots.size() == 1 ? values[0] : fmt::format("{}{{{}}}", packed_type(slots), join(values));
}

}  // namespace beans::codegen
