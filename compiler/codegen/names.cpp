// Functions of one name are told apart by a hash of their code, and only then by their order.
#include "compiler/codegen/names.h"

#include <algorithm>

#include "compiler/lir/shape.h"

namespace beans::codegen {

using namespace lir;

namespace {

// Assemblers take letters of any script, digits, '_' and '.'.
std::string stem_of(const Function& function) {
  constexpr size_t kLongest = 100;
  std::string stem;
  for (const char c : without_counters(function.name)) {
    if (stem.size() >= kLongest && starts_character(c)) break;
    const bool is_letter =
        static_cast<unsigned char>(c) >= 0x80 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    const bool separates = c == '.' || c == '/' || c == ' ';
    stem += is_letter || (c >= '0' && c <= '9' && !stem.empty()) ? c : separates && !stem.empty() ? '.' : '_';
  }
  return stem.empty() ? "_" : stem;
}

}  // namespace

Names::Names(const Program& program)
    : program(program),
      needed(program),
      uses_(program.functions.size()),
      symbols_(uses_.size()),
      identifiers_(uses_.size()) {
  std::map<std::string, size_t> stems;
  std::vector<uint64_t> hashes(uses_.size());
  for (FunctionId id : needed.functions) {
    Shape shape(program[id]);
    Uses& uses = uses_[id.index] = {.callees = shape.callees, .size = shape.size};
    for (DatumId datum : shape.data) {
      if (program.data[datum.index].kind == Datum::Kind::Code) {
        uses.callees.push_back(program.data[datum.index].functions[0]);
      } else if (ordinals_.try_emplace({id, datum}, uses.data.size()).second) {
        uses.data.push_back(datum);
      }
    }
    for (FunctionId callee : uses.callees) shape.code += program[callee].label;
    hashes[id.index] = stable_hash(shape.code);
    ++stems[symbols_[id.index] = stem_of(program[id])];
  }
  for (DatumId id : needed.data) {
    for (FunctionId function : program.data[id.index].functions) {
      if (function.valid() && program.data[id.index].kind != Datum::Kind::Code)
        uses_[function.index].is_named_outside = true;
    }
  }
  uses_[program.entry.index].is_named_outside |= !program.exports.empty();
  for (const Export& exported : program.exports) uses_[exported.function.index].is_named_outside = true;
  if (program.catalogue) {
    for (const Listing& listing : *program.catalogue) {
      if (listing.kind == Listed::Code) uses_[listing.index].is_named_outside = true;
    }
  }
  std::map<std::string, size_t> taken;
  const auto unique = [&](const std::string& name) {
    const size_t earlier = taken[name]++;
    return earlier == 0 ? name : fmt::format("{}x{}", name, earlier);
  };
  for (FunctionId id : needed.functions) {
    std::string& symbol = symbols_[id.index];
    const std::string readable = identifier(symbol);
    symbol += stems[symbol] == 1 ? ".lean" : fmt::format(".{:04x}", hashes[id.index] & 0xFFFFU);
    symbol = unique(symbol);
    identifiers_[id.index] = unique(
        fmt::format("{}_f{:04x}", readable.empty() ? "anonymous" : readable, stable_hash(symbol) & 0xFFFFU));
  }
}

std::string Names::datum(FunctionId user, DatumId id) const {
  return fmt::format("{}_d{}", function(user), ordinals_.at({user, id}));
}

std::string Names::constant(FunctionId user, Operand operand) const {
  if (operand.kind == Operand::Kind::Datum) {
    if (program[operand].kind == Datum::Kind::Code) return function(program[operand].functions[0]);
    const std::string name = datum(user, DatumId(operand.value));
    switch (program[operand].kind) {
      case Datum::Kind::Table: return fmt::format("(Word)((char*){} + 1)", name);
      case Datum::Kind::Digits: return "(const char*)" + name;
      case Datum::Kind::Site: return "(const Site*)" + name;
      case Datum::Kind::Lazy: return "(LazyConstant*)" + name;
      case Datum::Kind::ForkKind: return "(const ForkKind*)" + name;
      default: return "(Word)" + name;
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

}  // namespace beans::codegen
