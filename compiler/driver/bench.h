// `beans bench`: what atomic counts, reuse, borrowing, promotion and workers are worth to one program.
#pragma once

#include <string>

#include "compiler/driver/options.h"

namespace beans::driver {

struct BenchOptions {
  unsigned rounds = 0;   // chosen from the time that the warm-up took if 0
  unsigned workers = 0;  // the CPUs that this process may use if 0
  std::string json_path;
};

// Prints the table. Throws Failure if a variant fails, or if their outputs disagree.
void bench(const Invocation& invocation, const BenchOptions& options);

}  // namespace beans::driver
