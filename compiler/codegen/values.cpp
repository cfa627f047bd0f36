// Loading projections as late as is safe.
#include "compiler/codegen/values.h"

#include <algorithm>
#include <utility>

namespace beans::codegen {

using namespace ir;

void Values::define(VarId var, Value value) {
  constexpr size_t kMostUnloaded = 64;  // bounds the cost of a branch, and the nesting of places
  const bool has_places = std::any_of(value.slots.begin(), value.slots.end(), is_place);
  values_[var.index] = std::move(value);
  if (has_places) unloaded_.push_back({var, VarId()});
  if (unloaded_.size() > kMostUnloaded) load_all();
}

void Values::move_into(VarId token, VarId var, Value places) {
  change(var, std::move(places));
  unloaded_.push_back({var, token});
}

void Values::change(VarId var, Value value) {
  const Expressions& before = values_[var.index].slots;
  for (size_t i = 0; i < before.size(); ++i) {
    if (out_.is_known_small(before[i])) out_.note_small(value.slots[i]);
  }
  changes_.emplace_back(var, std::exchange(values_[var.index], std::move(value)));
}

bool Values::load(VarId token, bool all) {
  return std::erase_if(unloaded_, [&](const Unloaded& entry) {
           if (!all && entry.token != token) return false;
           const Variable& variable = function_.vars[entry.var.index];
           const Slots& slots = out_.module.slots_of(variable.type);
           Value loaded = values_[entry.var.index];
           for (size_t i = 0; i < slots.size(); ++i) {
             if (is_place(loaded.slots[i]))
               loaded.slots[i] = out_.bind(cpp_type(slots[i]), loaded.slots[i], variable.name);
           }
           change(entry.var, std::move(loaded));
           return true;
         }) > 0;
}

void Values::restore(State state) {
  for (; changes_.size() > state.changes; changes_.pop_back()) {
    values_[changes_.back().first.index] = std::move(changes_.back().second);
  }
  unloaded_ = std::move(state.unloaded);
}

}  // namespace beans::codegen
