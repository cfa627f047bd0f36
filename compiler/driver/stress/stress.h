// `beans stress`: one program under many schedules and every check.
#pragma once

#include <cstdint>
#include <string>

#include "compiler/driver/options.h"

namespace beans::driver {

enum class Phase : uint8_t { Both, Controlled, Threads };

struct StressOptions {
  double seconds = 60;      // for the runs, after building
  uint64_t most_runs = 0;   // in each phase; no limit if 0
  double hang_seconds = 0;  // judged from the first run if 0
  uint64_t first_seed = 1;
  unsigned most_preemptions = 3;
  uint64_t stall_milliseconds = 50;
  bool ignore_output = false;
  Phase only = Phase::Both;
  std::string replay;  // a schedule
};

// Reports on the standard streams, and gives the exit status: 1 if anything was found.
int stress(const Invocation& invocation, const StressOptions& options);

}  // namespace beans::driver
