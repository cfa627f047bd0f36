// Which schedules to try: all up to a bound, and smaller ones than a schedule that fails.
#pragma once

#include <functional>

#include "explorer/schedule.h"

namespace beans::explorer {

// Depth first through every schedule with at most `bound` preemptions, each once, after Musuvathi and
// Qadeer's "Iterative Context Bounding". The children of a schedule add one turn after its last.
class BoundedSearch {
 public:
  BoundedSearch(size_t bound, uint64_t seed) : bound_(bound), schedule_{seed} {}

  size_t bound() const { return bound_; }
  const Schedule& schedule() const { return schedule_; }
  // Takes the record of a run under `schedule`, and says whether there is another.
  bool advance(const Record& record);

  // Whether every run so far has repeated its parent's, and was short enough to list its choices.
  bool is_whole() const { return is_whole_; }
  // Whether any schedule was left out for its preemptions.
  bool has_met_bound() const { return has_met_bound_; }

 private:
  size_t bound_;
  Schedule schedule_;
  std::vector<std::vector<Turn>> untried_;  // for the plain schedule, and for each turn after it
  bool is_whole_ = true;
  bool has_met_bound_ = false;
};

// Runs a schedule. If it fails, it gives the turns that were really taken.
using Trial = std::function<std::optional<Schedule>(const Schedule&)>;

// Leaves out turns, and then searches among fewer preemptions, while `has_time`.
Schedule shrink(Schedule failing, const Trial& trial, const Record& record,
                const std::function<bool()>& has_time);

}  // namespace beans::explorer
