#include "compiler/elab/agenda.h"

namespace beans::elab {

Pending* Agenda::add(Pending pending) {
  pending.number = next_number();
  Pending* added = &all_.emplace_back(std::move(pending));
  wake(added->number);
  return added;
}

void Agenda::wake(uint32_t number) {
  if (number >= all_.size()) return;
  Pending::Kind kind = all_[number].kind;
  queue_for(Effort::Patient).insert(number);
  if (kind == Pending::Kind::Term) queue_for(Effort::Tentative).insert(number);
  (kind == Pending::Kind::Instance ? by_priority_[kUnranked] : queue_for(Effort::LastResort)).insert(number);
}

void Agenda::wait(const Pending& pending, std::span<const core::Term* const> types) {
  std::vector<const core::Meta*> holes;
  collect_holes(pending.hole->type, holes);
  for (const core::Term* type : types) collect_holes(type, holes);
  for (const core::Meta* hole : holes) {
    std::vector<uint32_t>& waiters = waiting_[hole];
    if (waiters.empty() || waiters.back() != pending.number) waiters.push_back(pending.number);
  }
  queue_for(Effort::Patient).erase(pending.number);
}

// Work below the floor is woken only once the enclosing try has ended with the hole still filled.
// Otherwise a try that fills a hole, fails and is undone would wake itself for ever.
void Agenda::wake_for_filled_holes() {
  std::vector<const core::Meta*> holes;
  for (; !filled_inside_.empty() && filled_inside_.back().floor > floor; filled_inside_.pop_back()) {
    holes.push_back(filled_inside_.back().hole);
  }
  for (const core::Meta* hole : unifier_.take_newly_filled()) holes.push_back(hole);
  for (const core::Meta* hole : holes) {
    auto waiters = waiting_.find(hole);
    if (hole->value == nullptr || waiters == waiting_.end()) continue;
    bool is_awaited_outside = false;
    for (uint32_t number : waiters->second) {
      if (number >= floor) wake(number);
      is_awaited_outside |= number < floor;
    }
    if (is_awaited_outside) filled_inside_.push_back({floor, hole});
  }
}

Pending* Agenda::take_from(Queue& queue) {
  for (auto next = queue.lower_bound(floor); next != queue.end();) {
    uint32_t number = *next;
    next = queue.erase(next);

    taken_.push_back(number);
    if (all_[number].hole->value == nullptr) return &all_[number];
  }
  return nullptr;
}

Pending* Agenda::take(Effort effort) {
  wake_for_filled_holes();
  return take_from(queue_for(effort));
}

std::pair<Pending*, int> Agenda::take_for_default() {
  wake_for_filled_holes();
  for (auto& [priority, queue] : by_priority_) {
    if (Pending* pending = take_from(queue)) return {pending, priority};
  }
  return {nullptr, 0};
}

std::vector<const Pending*> Agenda::unfinished() const {
  std::vector<const Pending*> result;
  for (uint32_t number = floor; number < all_.size(); ++number) {
    if (all_[number].hole->value == nullptr) result.push_back(&all_[number]);
  }
  return result;
}

void Agenda::undo(Mark mark) {
  all_.resize(mark.next_number);
  auto drop_undone = [&](Queue& queue) { queue.erase(queue.lower_bound(mark.next_number), queue.end()); };
  for (Queue& queue : by_effort_) drop_undone(queue);
  for (auto& [priority, queue] : by_priority_) drop_undone(queue);
  for (; taken_.size() > mark.taken; taken_.pop_back()) wake(taken_.back());
}

}  // namespace beans::elab
