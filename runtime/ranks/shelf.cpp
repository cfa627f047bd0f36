// See shelf.h.
#include "runtime/ranks/shelf.h"

#include <utility>

namespace beans::detail {
namespace {

template <class Map>
auto& known(Map& map, uint64_t number) {
  const auto found = map.find(number);
  if (found == map.end()) throw Malformed("it names a value that is not here");
  return found->second;
}

}  // namespace

uint64_t Shelf::number_for_sending(Word value) {
  const auto found = sent_numbers_.find(value);
  return found != sent_numbers_.end() ? found->second : next_number_++;
}

void Shelf::note_sent(Word value, uint64_t number, int to) {
  const auto [entry, is_new] = sent_.try_emplace(number, Sent{value, {}});
  entry->second.holders.insert(to);
  if (!is_new) return;
  inc(value);
  sent_numbers_[value] = number;
}

std::optional<uint64_t> Shelf::find_sent(Word value, int to) const {
  const auto found = sent_numbers_.find(value);
  if (found == sent_numbers_.end() || !sent_.at(found->second).holders.contains(to)) return std::nullopt;
  return found->second;
}

Word Shelf::sent(uint64_t number) const { return known(sent_, number).value; }

void Shelf::sweep(const std::function<void(int, uint64_t)>& say_forget) {
  std::erase_if(sent_numbers_, [&](const auto& entry) {
    const auto& [value, number] = entry;
    if (peek_count(value) != -1) return false;
    for (const int rank : sent_.at(number).holders) say_forget(rank, number);
    return true;
  });
}

void Shelf::note_forgotten(int by, uint64_t number) {
  Sent& entry = known(sent_, number);
  entry.holders.erase(by);
  if (!entry.holders.empty()) return;
  // A result may have brought the value back to life, and it may have a new number by now.
  if (const auto found = sent_numbers_.find(entry.value);
      found != sent_numbers_.end() && found->second == number)
    sent_numbers_.erase(found);
  dec(entry.value);
  sent_.erase(number);
}

void Shelf::note_received(Word value, uint64_t number, int from) {
  Received& of_rank = received_[from];
  if (of_rank.values.contains(number) || of_rank.numbers.contains(value))
    throw Malformed("it numbers a value twice");
  inc(value);
  of_rank.values[number] = value;
  of_rank.numbers[value] = number;
}

std::optional<uint64_t> Shelf::find_received(Word value, int from) const {
  const auto found = received_[from].numbers.find(value);
  return found != received_[from].numbers.end() ? std::optional(found->second) : std::nullopt;
}

Word Shelf::received(uint64_t number, int from) const { return known(received_[from].values, number); }

void Shelf::forget(uint64_t number, int from) {
  Word value = received(number, from);
  received_[from].values.erase(number);
  received_[from].numbers.erase(value);
  dec(value);
}

void Shelf::drop_rank(int rank) {
  for (const auto& [number, value] : std::exchange(received_[rank], {}).values) dec(value);
  std::vector<uint64_t> held;
  for (const auto& [number, entry] : sent_) {
    if (entry.holders.contains(rank)) held.push_back(number);
  }
  for (const uint64_t number : held) note_forgotten(rank, number);
}

void Shelf::clear() {
  sent_numbers_.clear();
  for (const auto& [number, entry] : std::exchange(sent_, {})) dec(entry.value);
  for (Received& of_rank : received_) {
    for (const auto& [number, value] : std::exchange(of_rank, {}).values) dec(value);
  }
}

}  // namespace beans::detail
