// The bounded search, and shrinking.
#include "explorer/search.h"

#include <algorithm>
#include <utility>

namespace beans::explorer {
namespace {

constexpr size_t kMostSingleTurns = 16;

bool is_simpler(const Schedule& a, const Schedule& b) {
  return std::pair(a.preemptions(), a.turns.size()) < std::pair(b.preemptions(), b.turns.size());
}

// Runs of turns, from all of them down to single ones, as in delta debugging.
void leave_out_turns(Schedule& failing, const Trial& trial, const std::function<bool()>& has_time) {
  for (size_t length = failing.turns.size(); length != 0; length = length > 4 ? length / 2 : length - 1) {
    const size_t stride = length > 4 ? length : 1;
    for (size_t start = 0; start < failing.turns.size() && has_time();) {
      Schedule smaller = failing;
      const auto first = smaller.turns.begin() + static_cast<ptrdiff_t>(start);
      smaller.turns.erase(first, first + std::min<ptrdiff_t>(length, smaller.turns.end() - first));
      if (const std::optional<Schedule> taken = trial(smaller); taken && is_simpler(*taken, failing)) {
        failing = *taken;
      } else {
        start += stride;
      }
    }
  }
}

// Most faults need one preemption, and the rest of a random schedule only led up to it. Late ones go first,
// as they are the nearest to the failure.
void keep_one_turn(Schedule& failing, const Trial& trial, const std::function<bool()>& has_time) {
  const size_t count = failing.turns.size();
  for (size_t back = 1; back <= std::min(count, kMostSingleTurns) && count > 2 && has_time(); ++back) {
    const std::optional<Schedule> taken = trial({failing.seed, {failing.turns[count - back]}});
    if (taken && is_simpler(*taken, failing)) return void(failing = *taken);
  }
}

}  // namespace

bool BoundedSearch::advance(const Record& record) {
  is_whole_ = is_whole_ && !record.untried.is_cut && record.unused_turns == 0;
  const bool may_preempt = schedule_.preemptions() < bound_;
  std::vector<Turn>& children = untried_.emplace_back();
  for (const Turn& turn : record.untried.all()) {
    if (may_preempt || !turn.preempts) children.push_back(turn);
  }
  has_met_bound_ = has_met_bound_ || children.size() != record.untried.size;
  std::ranges::reverse(children);  // early ones first, which make the shortest story
  while (untried_.back().empty()) {
    untried_.pop_back();
    if (untried_.empty()) return false;
    schedule_.turns.pop_back();
  }
  schedule_.turns.push_back(untried_.back().back());
  untried_.back().pop_back();
  return true;
}

Schedule shrink(Schedule failing, const Trial& trial, const Record& record,
                const std::function<bool()>& has_time) {
  if (failing.seed != 0) failing = trial({0, failing.turns}).value_or(failing);
  for (size_t before = SIZE_MAX; failing.turns.size() < before;) {
    before = failing.turns.size();
    leave_out_turns(failing, trial, has_time);
    keep_one_turn(failing, trial, has_time);
  }
  for (size_t bound = 0; bound < failing.preemptions(); ++bound) {
    BoundedSearch search(bound, failing.seed);
    do {
      if (!has_time()) return failing;
      if (const std::optional<Schedule> taken = trial(search.schedule())) return *taken;
    } while (search.advance(record));
  }
  return failing;
}

}  // namespace beans::explorer
