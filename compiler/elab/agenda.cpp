#include "compiler/elab/agenda.h"

#include <algorithm>

namespace beans::elab {

Pending* Agenda::add(Pending pending) {
  pending.number = next_number();
  Pending* added = &all_.emplace_back(std::move(pending));
  open_.emplace_hint(open_.end(), added->number, added);
  return added;
}

std::vector<Pending*> Agenda::open() {
  std::vector<Pending*> result;
  for (auto entry = open_.lower_bound(floor); entry != open_.end();) {
    Pending* pending = entry->second;
    if (pending->hole->value != nullptr) {
      touch(pending);
      entry = open_.erase(entry);
      continue;
    }
    auto is_filled = [](const core::Meta* blocker) { return blocker->value != nullptr; };
    if (std::any_of(pending->blockers.begin(), pending->blockers.end(), is_filled)) pending->tried = {};
    result.push_back(pending);
    ++entry;
  }
  return result;
}

void Agenda::undo(Mark mark) {
  for (; changed_.size() > mark.changes; changed_.pop_back()) {
    Pending* pending = changed_.back();
    pending->tried = {};
    open_.emplace(pending->number, pending);
  }
  open_.erase(open_.lower_bound(mark.next_number), open_.end());
  all_.resize(mark.next_number);
}

}  // namespace beans::elab
