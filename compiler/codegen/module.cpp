// Structure types and static data, each written once however often it is asked for.
#include "compiler/codegen/module.h"

#include <algorithm>

namespace beans::codegen {

using namespace ir;
using repr::Slot;

namespace {

std::string members(const Slots& slots) {
  std::string text;
  for (size_t i = 0; i < slots.size(); ++i) text += fmt::format(" {} s{};", cpp_type(slots[i]), i);
  return text;
}

std::string address_of(const std::string& datum) { return "(Word)&" + datum; }

}  // namespace

bool is_place(const std::string& expression) { return expression.starts_with("BEANS_SLOT("); }

// Constants are numerals, or casts and macros, which have parentheses.
bool is_constant(const std::string& expression) {
  const bool is_numeral = expression[0] >= '0' && expression[0] <= '9';
  return is_numeral || (expression.find('(') != std::string::npos && !is_place(expression));
}

std::string small(uint64_t number) { return fmt::format("BEANS_SMALL({}U)", number); }

std::string filler(Slot slot) {
  if (slot == Slot::Token) return "Word()";
  return repr::is_reference(slot) ? small(0) : "0";
}

std::pair<std::string, bool> Module::intern(std::string description) {
  auto [entry, is_new] = names_.try_emplace(std::move(description), fmt::format("data{}", names_.size()));
  return {entry->second, is_new};
}

std::string Module::function_name(FunctionId function) const {
  const std::string name = identifier(program[function].name);
  return fmt::format("{}_f{}", name.empty() ? "anonymous" : name, function.index);
}

std::string Module::packed_type(const Slots& slots) {
  if (slots.empty()) return "Unit";
  if (slots.size() == 1) return std::string(cpp_type(slots[0]));
  const auto references = std::count_if(slots.begin(), slots.end(), repr::is_reference);
  const std::string body = fmt::format("static constexpr unsigned kRefs = {};{}", references, members(slots));
  auto [entry, is_new] = names_.try_emplace(body, fmt::format("Flat{}", names_.size()));
  if (is_new) types_.line("struct {} {{ {} }};", entry->second, body);
  return entry->second;
}

std::string Module::pack(const Slots& slots, const Expressions& values) {
  return slots.size() == 1 ? values[0] : fmt::format("{}{{{}}}", packed_type(slots), join(values));
}

Expressions Module::unpack(const Slots& slots, const std::string& name) {
  if (slots.size() == 1) return {name};
  Expressions values;
  for (size_t i = 0; i < slots.size(); ++i) values.push_back(fmt::format("{}.s{}", name, i));
  return values;
}

std::string Module::static_string(const std::string& text) {
  const auto [name, is_new] = intern("string " + text);
  if (is_new) {
    const auto characters = std::count_if(text.begin(), text.end(), starts_character);
    data_.line("BEANS_STATIC_STRING({}, {}, {});", name, characters, quote(text));
  }
  return address_of(name);
}

std::string Module::static_cell(uint32_t tag, const repr::Record& record, const Expressions& contents) {
  const std::string type =
      fmt::format("const struct alignas(8) {{ Object header;{} }}", members(record.slots));
  const std::string value =
      fmt::format("{{static_header({}, {}), {}}}", tag, record.references, join(contents));
  const auto [name, is_new] = intern(type + value);
  if (is_new) data_.line("{} {} = {};", type, name, value);
  return address_of(name);
}

std::string Module::static_array(const Slots& element, const std::vector<Value>& elements) {
  Expressions packed;
  for (const Value& value : elements) packed.push_back(pack(element, value.slots));
  const std::string type = packed_type(element);
  const std::string value =
      fmt::format("{{static_array_header<{}>({}), {{{}}}}}", type, packed.size(), join(packed));
  const auto [name, is_new] = intern(value);
  if (is_new) {
    data_.line("const struct {{ Array header; {} elements[{}]; }} {} = {};", type,
               std::max<size_t>(packed.size(), 1), name, value);
  }
  return address_of(name);
}

std::string Module::big_number(TypeId type, const std::string& digits) {
  const std::string parse = fmt::format("{}_of_decimal({})", type == kNat ? "nat" : "int", quote(digits));
  const auto [name, is_new] = intern(parse);
  if (is_new) {
    data_.line("Constant {};", name);
    data_.line("Word parse_{}() {{ return {}; }}", name, parse);
  }
  return fmt::format("force({0}, parse_{0})", name);
}

std::string Module::site(Span span) {
  const LineColumn place = span.file->locate(span.begin);
  const std::string value = fmt::format("{{{}, {}, {}, {}}}", quote(span.file->path()), place.line,
                                        place.column, quote(program.source_map.name_at(span)));
  const auto [name, is_new] = intern("site " + value);
  if (is_new) data_.line("const Site {} = {};", name, value);
  return '&' + name;
}

}  // namespace beans::codegen
