// What the command line asks for, and carrying it out.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/bench/bench.h"
#include "compiler/driver/compilation.h"
#include "compiler/driver/stress/stress.h"

namespace beans::driver {

struct Request {
  std::string command;
  std::string file;
  FrontOptions front;
  std::vector<std::string> arguments;
  BuildOptions options;

  unsigned workers = 0;       // run; the program's own default if 0
  unsigned ranks = 0;         // run; without MPI if 0
  bool interprets = false;    // run
  std::string output_path;    // build
  bool is_shared = false;     // build, check, emit and explain
  Output stage = Output::Rc;  // emit
  StressOptions stress;
  BenchOptions bench;
};

// Reports every failure itself, and gives the exit status. `run` does not return once the program starts.
int perform(const Request& request);

}  // namespace beans::driver
