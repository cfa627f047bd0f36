// The two kinds of run that `beans stress` makes.
#pragma once

#include <optional>

#include "compiler/driver/process.h"
#include "compiler/driver/stress/stress.h"

namespace beans::driver {

class StressSubject {
 public:
  StressSubject(const Invocation& invocation, const StressOptions& options)
      : invocation(invocation), options(options) {}

  // Runs one build of the program, with its arguments and input. A panic ends it.
  Finished run(const std::string& executable, Environment environment, double time_limit = 0);
  // The last line of a failure. `words` are what comes between `beans` and the program.
  void print_replay(std::vector<std::string> words, const Environment& environment = {}) const;

  const Invocation& invocation;
  const StressOptions& options;

 private:
  std::optional<std::string> input_;  // read at the first run, when a pipe has had time to fill
};

struct PhaseResult {
  bool has_failed = false;
  double seconds = 0;
  // The first run's outcome, if all runs agree. For controlled runs its seconds are those of the explorer's
  // clock, and so mostly the time for which the program sleeps.
  explorer::Outcome common;
};

// The seconds that the first run on real threads may take before it counts as a hang.
double patience_for_first_run(const StressOptions& options);

// Each builds what it needs, goes on for about `seconds`, and prints its verdict.
PhaseResult run_controlled(StressSubject& subject, double seconds);
PhaseResult run_on_threads(StressSubject& subject, double seconds);

}  // namespace beans::driver
