// What the ranks of a job have done, for the statistics and the trace.
#pragma once

#include "runtime/heap/reports.h"
#include "runtime/ranks/station.h"

namespace beans::detail {

struct Summary {
  std::vector<std::optional<Tally>> tallies;  // by rank; none for one that was lost
  Stays stays;
  Time run{};  // of the program, without the start and the end of the job
};

Appendix describe_ranks(const Summary& summary);

}  // namespace beans::detail
