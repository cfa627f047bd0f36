// Chooses between flat and indirect, and places slots.
#include "compiler/repr/layout.h"

#include <algorithm>
#include <array>

#include "compiler/ir/analysis/recursive_types.h"

namespace beans::repr {

using namespace ir;

namespace {

// In the order in which they are stored, after the references: by falling size.
constexpr std::array kScalarSlots = {Slot::Token, Slot::Address, Slot::U64, Slot::F64,
                                     Slot::U32,   Slot::F32,     Slot::U16, Slot::U8};

ptrdiff_t rank_in_record(Slot slot) {
  return is_reference(slot) ? -1 : std::ranges::find(kScalarSlots, slot) - kScalarSlots.begin();
}

std::vector<Slot> builtin_slots(TypeKind kind) {
  switch (kind) {
    case TypeKind::Unit:
    case TypeKind::World: return {};
    case TypeKind::Bool:
    case TypeKind::U8: return {Slot::U8};
    case TypeKind::U16: return {Slot::U16};
    case TypeKind::U32: return {Slot::U32};
    case TypeKind::U64: return {Slot::U64};
    case TypeKind::F32: return {Slot::F32};
    case TypeKind::F64: return {Slot::F64};
    case TypeKind::Nat:
    case TypeKind::Int: return {Slot::Number};
    case TypeKind::String:
    case TypeKind::Array:
    case TypeKind::Function: return {Slot::Pointer};
    case TypeKind::Token: return {Slot::Token};
    case TypeKind::Context: return {Slot::Address, Slot::Address};  // the root, and the hole
    default: return {Slot::Word};
  }
}

// Makes enough types indirect to break every cycle through fields. Types that contain themselves go first,
// then sums, so that a tuple or structure on a cycle still lies flat in the cell that holds it.
std::vector<bool> break_cycles(const TypeTable& types) {
  std::vector<bool> indirect(types.size());
  auto make_indirect = [&](auto&& is_candidate) {
    const std::vector<bool> on_cycle = find_recursive(types, indirect);
    for (uint32_t type = 0; type < types.size(); ++type) {
      if (on_cycle[type] && is_candidate(TypeId(type))) indirect[type] = true;
    }
  };
  make_indirect([&](TypeId type) {
    return std::ranges::any_of(types[type].constructors, [&](const Constructor& constructor) {
      return std::ranges::count(constructor.fields, type) != 0;
    });
  });
  make_indirect([&](TypeId type) { return types[type].constructors.size() > 1; });
  make_indirect([](TypeId) { return true; });
  return indirect;
}

// Copying a flat value costs a move for each slot and a count for each reference. Pairs, Option and
// Except get more room than the structures in them, since they mostly carry results.
bool is_small(const Type& type, const Layout& flat) {
  size_t with_fields = 0;
  size_t most_fields = 0;
  for (const Constructor& constructor : type.constructors) {
    with_fields += constructor.fields.empty() ? 0 : 1;
    most_fields = std::max(most_fields, constructor.fields.size());
  }
  if (with_fields > 2) return flat.slots.size() <= 2;
  if (most_fields <= 2) return flat.slots.size() <= 14 && flat.references() <= 7;
  return flat.slots.size() <= 10 && flat.references() <= 4;
}

// Pointer if each constructor surely has something to store.
Slot indirect_slot(const TypeTable& types, TypeId type) {
  auto has_bits = [&](TypeId field) {
    if (types.kind(field) != TypeKind::Data) return field != kUnit && field != kWorld;
    return field == type || types[field].constructors.size() > 1;
  };
  for (const Constructor& constructor : types[type].constructors) {
    if (std::none_of(constructor.fields.begin(), constructor.fields.end(), has_bits)) return Slot::Word;
  }
  return Slot::Pointer;
}

Slot tag_slot(size_t constructors) {
  if (constructors <= 0x100) return Slot::U8;
  return constructors <= 0x10000 ? Slot::U16 : Slot::U32;
}

// The reference slots that the constructors of a flat type share.
std::vector<Slot> shared_references(const std::vector<Record>& constructors) {
  std::vector<Slot> shared;
  for (const Record& record : constructors) {
    for (uint32_t i = 0; i < record.references; ++i) {
      if (i == shared.size()) shared.push_back(record.slots[i]);
      if (shared[i] != record.slots[i]) shared[i] = Slot::Word;
    }
  }
  // A constructor fills the slots that it does not use with a small value.
  for (const Record& record : constructors) {
    std::replace(shared.begin() + record.references, shared.end(), Slot::Pointer, Slot::Word);
  }
  return shared;
}

}  // namespace

uint32_t bytes_of(Slot slot) {
  switch (slot) {
    case Slot::U8: return 1;
    case Slot::U16: return 2;
    case Slot::U32:
    case Slot::F32: return 4;
    default: return 8;
  }
}

Record make_record(const std::vector<std::vector<Slot>>& fields) {
  struct Entry {
    Slot slot;
    uint32_t* position;
  };
  Record record;
  record.of_field.resize(fields.size());
  std::vector<Entry> entries;
  for (size_t field = 0; field < fields.size(); ++field) {
    record.of_field[field].resize(fields[field].size());
    for (size_t i = 0; i < fields[field].size(); ++i) {
      entries.push_back({fields[field][i], &record.of_field[field][i]});
    }
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return rank_in_record(entry.slot); });
  uint32_t bytes = 0;
  for (const Entry& entry : entries) {
    *entry.position = record.slots.size();
    record.slots.push_back(entry.slot);
    record.offsets.push_back(bytes);
    record.references += is_reference(entry.slot) ? 1 : 0;
    bytes += bytes_of(entry.slot);
  }
  record.words = (bytes + 7) / 8;
  return record;
}

uint32_t Layout::references() const { return std::count_if(slots.begin(), slots.end(), is_reference); }

Layouts::Layouts(const TypeTable& types) : types_(types), layouts_(types.size()), done_(types.size()) {
  const std::vector<bool> recursive = break_cycles(types);
  for (uint32_t type = 0; type < types.size(); ++type) layouts_[type].is_indirect = recursive[type];
  for (uint32_t type = 0; type < types.size(); ++type) compute(TypeId(type));
  for (uint32_t type = 0; type < types.size(); ++type) {
    if (!layouts_[type].is_indirect) continue;
    for (const Constructor& constructor : types[TypeId(type)].constructors) {
      layouts_[type].constructors.push_back(make_record(field_slots(constructor)));
    }
  }
}

uint32_t Layouts::cell_words(TypeId type, uint32_t ctor) const {
  const Layout& layout = layouts_[type.index];
  return layout.is_indirect ? layout.constructors[ctor].words : 0;
}

std::vector<std::vector<Slot>> Layouts::field_slots(const Constructor& constructor) {
  std::vector<std::vector<Slot>> fields;
  fields.reserve(constructor.fields.size());
  for (TypeId field : constructor.fields) fields.push_back(compute(field).slots);
  return fields;
}

const Layout& Layouts::compute(TypeId type) {
  Layout& layout = layouts_[type.index];
  if (done_[type.index]) return layout;
  done_[type.index] = true;
  if (types_.kind(type) != TypeKind::Data) {
    layout.slots = builtin_slots(types_.kind(type));
    return layout;
  }
  if (!layout.is_indirect) lay_out_flat(type);
  if (layout.is_indirect || !is_small(types_[type], layout))
    layout = {.slots = {indirect_slot(types_, type)}, .is_indirect = true};
  return layout;
}

void Layouts::lay_out_flat(TypeId type) {
  std::vector<Record> records;
  for (const Constructor& constructor : types_[type].constructors) {
    records.push_back(make_record(field_slots(constructor)));
  }

  Layout& layout = layouts_[type.index];
  layout.slots = shared_references(records);
  for (Slot kind : kScalarSlots) {
    ptrdiff_t most = 0;
    for (const Record& record : records) {
      most = std::max(most, std::count(record.slots.begin(), record.slots.end(), kind));
    }
    layout.slots.insert(layout.slots.end(), most, kind);
  }

  auto first_of = [](const std::vector<Slot>& slots, Slot kind) {
    return std::find(slots.begin(), slots.end(), kind) - slots.begin();
  };
  for (Record& record : records) {
    for (auto& positions : record.of_field) {
      for (uint32_t& position : positions) {
        const Slot kind = record.slots[position];
        if (!is_reference(kind)) position += first_of(layout.slots, kind) - first_of(record.slots, kind);
      }
    }
    layout.constructors.push_back({.of_field = std::move(record.of_field)});
  }
  layout.tagged = records.size() > 1;
  if (layout.tagged) layout.slots.push_back(tag_slot(records.size()));
}

}  // namespace beans::repr
