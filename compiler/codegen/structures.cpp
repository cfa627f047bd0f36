// A structure is named by its slots, so all parts agree on it.
#include "compiler/codegen/structures.h"

#include <algorithm>

namespace beans::codegen {

std::string Structures::packed_type(const lir::Slots& slots) {
  if (slots.empty()) return "Unit";
  if (slots.size() == 1) return std::string(cpp_type(slots[0]));
  std::string name = "Flat_";
  for (repr::Slot slot : slots)
    name += repr::is_reference(slot) ? 'a' : static_cast<char>('a' + static_cast<int>(slot));
  by_name_.try_emplace(name, slots);
  return name;
}

std::string Structures::pack(const lir::Slots& slots, const Expressions& values) {
  return slots.size() == 1 ? values[0] : fmt::format("{}{{{}}}", packed_type(slots), join(values));
}

std::string Structures::definitions() const {
  std::string text;
  for (const auto& [name, slots] : by_name_) {
    text += fmt::format("struct {} {{ static constexpr unsigned kRefs = {};", name,
                        std::ranges::count_if(slots, repr::is_reference));
    for (size_t i = 0; i < slots.size(); ++i) text += fmt::format(" {} s{};", cpp_type(slots[i]), i);
    text += " };\n";
  }
  return text;
}

}  // namespace beans::codegen
