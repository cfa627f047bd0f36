// Schedules as text, and the memory of records.
#include "explorer/schedule.h"

#include <sys/mman.h>

#include <algorithm>
#include <charconv>

#include "runtime/base/kernel_files.h"

namespace beans::explorer {
namespace {

template <class Number>
bool read_number(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

}  // namespace

size_t Schedule::preemptions() const { return std::ranges::count(turns, true, &Turn::preempts); }

std::string Schedule::text() const {
  std::string text = std::to_string(seed);
  for (const Turn& turn : turns)
    text +=
        ',' + std::to_string(turn.from) + '.' + std::to_string(turn.pause) + '.' + std::to_string(turn.to);
  return text;
}

std::optional<Schedule> Schedule::parse(std::string_view text) {
  using detail::take_field;
  Schedule schedule;
  if (!read_number(take_field(text, ','), schedule.seed)) return std::nullopt;
  while (!text.empty()) {
    std::string_view numbers = take_field(text, ',');
    Turn& turn = schedule.turns.emplace_back();
    if (!read_number(take_field(numbers, '.'), turn.from) ||
        !read_number(take_field(numbers, '.'), turn.pause) || !read_number(numbers, turn.to))
      return std::nullopt;
  }
  return schedule;
}

Record& Record::create() {
  void* zeros = mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED) out_of_memory();
  return *static_cast<Record*>(zeros);
}

void Record::clear() {
  steps = choices = unused_turns = 0;
  is_endless = false;
  culprits = {};
  taken.clear();
  untried.clear();
  events.clear();
}

}  // namespace beans::explorer
