// `beans bench`: what atomic counts, reuse, borrowing, promotion and workers are worth to one program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/options.h"

namespace beans::driver {

struct BenchOptions {
  std::vector<std::string> variants;  // the usual ones if empty
  double width_percent = 5;
  double seconds = 30;
  unsigned rounds = 0;   // as many as the width and the seconds ask for if 0
  unsigned workers = 0;  // the CPUs that this process may use if 0
  bool judges_cpu_time = false;
  bool skips_counts = false;
  std::string json_path;
  std::string report_path;
  std::string baseline_path;
  std::optional<double> fail_above_percent;
};

// Prints the results, and gives the exit status: 1 for a regression. Throws Failure if a variant fails, or
// if their outputs disagree.
int bench(const Invocation& invocation, const BenchOptions& options);

}  // namespace beans::driver
