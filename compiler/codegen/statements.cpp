// Counts, cells and boxes.
#include "compiler/codegen/statements.h"

namespace beans::codegen {

using repr::Record;
using repr::Slot;

namespace {

// Whether a value with these slots fits a word without a cell.
bool fits_word(const Slots& slots) {
  return slots.empty() ||
         (slots.size() == 1 && (repr::is_reference(slots[0]) || repr::bytes_of(slots[0]) < 8));
}

std::string count_suffix(Slot slot) {
  if (slot == Slot::Pointer) return "_object";
  return slot == Slot::Number ? "_number" : "";
}

}  // namespace

Expressions arrange(const Record& record, const std::vector<Value>& fields) {
  Expressions contents(record.slots.size());
  for (size_t field = 0; field < fields.size(); ++field) {
    for (size_t i = 0; i < fields[field].slots.size(); ++i)
      contents[record.of_field[field][i]] = fields[field].slots[i];
  }
  return contents;
}

std::string Statements::fresh(std::string_view hint) {
  const std::string name = identifier(hint);
  return fmt::format("{}{}v{}", name, name.empty() ? "" : "_", next_name_++);
}

std::string Statements::bind(std::string_view type, const std::string& expression, std::string_view hint) {
  std::string name = fresh(hint);
  // Not an initialiser, which no goto may pass.
  code.line("{0} {1}; {1} = {2};", type, name, expression);
  return name;
}

Value Statements::bind_packed(const Slots& slots, const std::string& expression, std::string_view hint) {
  if (!slots.empty()) return {Module::unpack(slots, bind(module.packed_type(slots), expression, hint))};
  code.line("{};", expression);
  return {};
}

Value Statements::parameters(const Slots& slots, Expressions& declarations, std::string_view hint) {
  Value value;
  for (Slot slot : slots) {
    declarations.push_back(fmt::format("{} {}", cpp_type(slot), value.slots.emplace_back(fresh(hint))));
  }
  return value;
}

bool Statements::is_known_small(const std::string& word) const {
  return word.starts_with("BEANS_SMALL(") || small_words_.contains(word);
}

void Statements::note_small(const std::string& word) {
  if (small_words_.insert(word).second) small_in_order_.push_back(word);
}

void Statements::forget_small(size_t kept) {
  for (; small_in_order_.size() > kept; small_in_order_.pop_back())
    small_words_.erase(small_in_order_.back());
}

// Static data is written as a cast of its address.
bool Statements::needs_count(Slot slot, const std::string& word) const {
  return repr::is_reference(slot) && !is_known_small(word) && !word.starts_with("(Word)");
}

void Statements::inc(Slot slot, const std::string& word) {
  if (needs_count(slot, word)) code.line("{}({});", callee("inc" + count_suffix(slot)), word);
}

void Statements::dec(Slot slot, const std::string& word) {
  if (needs_count(slot, word)) code.line("{}({});", callee("dec" + count_suffix(slot)), word);
}

void Statements::inc(const Slots& slots, const Value& value) {
  for (size_t i = 0; i < slots.size(); ++i) inc(slots[i], value.slots[i]);
}

void Statements::dec(const Slots& slots, const Value& value) {
  for (size_t i = 0; i < slots.size(); ++i) dec(slots[i], value.slots[i]);
}

std::string Statements::place(const std::string& cell, const Record& record, uint32_t position) {
  return fmt::format("BEANS_SLOT({}, {}, {})", cpp_type(record.slots[position]), cell,
                     record.offsets[position]);
}

std::string Statements::allocation(uint32_t tag, const Record& record) const {
  return fmt::format("{}({}, {})", callee(fmt::format("alloc_cell<{}>", record.words + 1)), tag,
                     record.references);
}

std::string Statements::new_cell(uint32_t tag, const Record& record, const Expressions& contents) {
  std::string cell = bind("Word", allocation(tag, record));
  for (uint32_t i = 0; i < contents.size(); ++i) code.line("{} = {};", place(cell, record, i), contents[i]);
  return cell;
}

Value Statements::load_field(const std::string& cell, const Record& record, uint32_t field) {
  Value value;
  for (uint32_t position : record.of_field[field]) {
    value.slots.push_back(bind(cpp_type(record.slots[position]), place(cell, record, position)));
  }
  return value;
}

void Statements::drop_unkept(const std::string& cell, const Record& record, const std::vector<bool>& kept) {
  for (uint32_t i = 0; i < record.references; ++i) {
    if (!kept[i]) dec(record.slots[i], place(cell, record, i));
  }
}

void Statements::share_kept(const std::string& cell, const Record& record, const std::vector<bool>& kept) {
  for (uint32_t i = 0; i < record.references; ++i) {
    if (kept[i]) inc(record.slots[i], place(cell, record, i));
  }
  code.line("dec_object({});", cell);  // last: an MT cell may have become unique since the test
}

void Statements::open_cell(const std::string& cell, const Record& record, const std::vector<bool>& kept) {
  code.open(fmt::format("if (is_unique({}))", cell));
  drop_unkept(cell, record, kept);
  code.line("free_cell<{}>({});", record.words + 1, cell);
  code.otherwise();
  share_kept(cell, record, kept);
  code.close();
}

std::string Statements::box(const Slots& slots, const Value& value) {
  if (!fits_word(slots)) {
    const Record record = repr::make_record({slots});
    return new_cell(0, record, arrange(record, {value}));
  }
  if (slots.empty()) return small(0);
  if (repr::is_reference(slots[0])) return value.slots[0];
  return fmt::format(
      fmt::runtime(slots[0] == Slot::F32 ? "box(__builtin_bit_cast(uint32_t, {}))" : "box({})"),
      value.slots[0]);
}

Value Statements::read_box(const Slots& slots, const std::string& word) {
  if (!fits_word(slots)) return load_field(word, repr::make_record({slots}), 0);
  if (slots.empty()) return {};
  if (repr::is_reference(slots[0])) return {{word}};
  if (slots[0] != Slot::F32) return {{bind(cpp_type(slots[0]), fmt::format("unbox({})", word))}};
  return {{bind("float", fmt::format("__builtin_bit_cast(float, uint32_t(unbox({})))", word))}};
}

Value Statements::unbox(const Slots& slots, const std::string& word) {
  Value value = read_box(slots, word);
  if (!fits_word(slots)) open_cell(word, repr::make_record({slots}), std::vector<bool>(slots.size(), true));
  return value;
}

}  // namespace beans::codegen
