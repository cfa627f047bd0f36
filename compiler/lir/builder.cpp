// Instructions, blocks, and the short sequences that several passes write.
#include "compiler/lir/builder.h"

#include "compiler/lir/data_layout.h"

namespace beans::lir {
namespace {

// Whether a value with these slots fits a word without a cell.
bool fits_word(const Slots& slots) {
  return slots.empty() ||
         (slots.size() == 1 && (repr::is_reference(slots[0]) || repr::bytes_of(slots[0]) < 8));
}

}  // namespace

Value arrange(const Record& record, const std::vector<Value>& fields) {
  Value contents(record.slots.size());
  for (size_t field = 0; field < fields.size(); ++field) {
    for (size_t i = 0; i < fields[field].size(); ++i) contents[record.of_field[field][i]] = fields[field][i];
  }
  return contents;
}

Value concatenate(const std::vector<Value>& values) {
  Value all;
  for (const Value& value : values) all.insert(all.end(), value.begin(), value.end());
  return all;
}

Value fillers(const Slots& slots) {
  Value value;
  for (Slot slot : slots) value.push_back(Operand::filler(slot));
  return value;
}

Builder::Builder(Program& program, Function& function)
    : span(function.span), program_(program), function_(function), current_(function.entry) {
  if (function.blocks.empty()) new_block();
}

BlockId Builder::new_block() {
  function_.blocks.emplace_back();
  return BlockId(function_.blocks.size() - 1);
}

Value Builder::parameters(BlockId of, const Slots& slots, std::string_view name) {
  Value value;
  for (Slot slot : slots) {
    value.push_back(Operand::of(function_[of].params.emplace_back(function_.registers.size()), slot));
    function_.registers.push_back({slot, std::string(name)});
  }
  return value;
}

void Builder::add(Instr instr) {
  instr.span = span;
  block().instrs.push_back(std::move(instr));
}

Value Builder::add(Instr instr, const Slots& results, std::string_view name) {
  Value value;
  for (Slot slot : results) {
    value.push_back(Operand::of(instr.results.emplace_back(function_.registers.size()), slot));
    function_.registers.push_back({slot, std::string(name)});
  }
  add(std::move(instr));
  return value;
}

Operand Builder::compute(Op op, Slot result, Value args, uint32_t number) {
  return add({.op = op, .args = std::move(args), .number = number}, {result})[0];
}

void Builder::end(Exit exit) {
  exit.span = span;
  block().exit = std::move(exit);
}

BlockId Builder::branch(Operand condition, bool is_guard) {
  const BlockId holds = new_block();
  const BlockId fails = new_block();
  end({.kind = ExitKind::Branch, .args = {condition}, .targets = {holds, fails}, .is_guard = is_guard});
  continue_in(holds);
  return fails;
}

void Builder::count(Op op, const Value& value) {
  for (Operand operand : value) {
    if (operand.is_register() && repr::is_reference(operand.slot)) run(op, {operand});
  }
}

Operand Builder::load(Operand cell, const Record& record, uint32_t position) {
  return compute(Op::Load, record.slots[position], {cell}, kHeaderBytes + record.offsets[position]);
}

Value Builder::load_field(Operand cell, const Record& record, uint32_t field) {
  Value value;
  for (uint32_t position : record.of_field[field]) value.push_back(load(cell, record, position));
  return value;
}

Operand Builder::element_address(Operand array, Operand index, const Slots& element) {
  return compute(Op::ElementAddress, Slot::Address, {array, index}, Packing(element).bytes);
}

void Builder::store_element(Operand address, const Slots& element, const Value& value) {
  const Packing packing(element);
  for (size_t i = 0; i < value.size(); ++i) run(Op::Store, {address, value[i]}, packing.offsets[i]);
}

Operand Builder::allocate(uint32_t constructor, const Record& record) {
  return compute(Op::Allocate, Slot::Pointer,
                 {Operand::bits(Slot::U16, constructor), Operand::bits(Slot::U32, record.references)},
                 record.words + 1);
}

Operand Builder::new_cell(uint32_t constructor, const Record& record, Value contents) {
  return add({.op = Op::NewCell, .args = std::move(contents), .number = constructor, .cell = {&record}},
             {Slot::Pointer})[0];
}

void Builder::open_cell(Operand cell, const Record& record, std::vector<bool> kept) {
  add({.op = Op::OpenCell, .args = {cell}, .cell = {&record, std::move(kept)}});
}

Operand Builder::to_word(const Value& value) {
  Slots slots;
  for (Operand operand : value) slots.push_back(operand.slot);
  if (!fits_word(slots)) {
    const Record& record = program_.record_of({slots});
    return new_cell(0, record, arrange(record, {value})).as(Slot::Word);
  }
  if (value.empty()) return Operand::small(0);
  if (repr::is_reference(slots[0])) return value[0].as(Slot::Word);
  return compute(Op::ToSmall, Slot::Word,
                 {slots[0] == Slot::F32 ? compute(Op::Move, Slot::U32, value) : value[0]});
}

Value Builder::read_word(const Slots& slots, Operand word) {
  if (!fits_word(slots)) return load_field(word, program_.record_of({slots}), 0);
  if (slots.empty()) return {};
  if (repr::is_reference(slots[0])) return {word.as(slots[0])};
  if (slots[0] != Slot::F32) return {compute(Op::FromSmall, slots[0], {word})};
  return {compute(Op::Move, Slot::F32, {compute(Op::FromSmall, Slot::U32, {word})})};
}

Value Builder::from_word(const Slots& slots, Operand word) {
  Value value = read_word(slots, word);
  if (!fits_word(slots)) open_cell(word, program_.record_of({slots}), std::vector<bool>(slots.size(), true));
  return value;
}

}  // namespace beans::lir
