// The command line of the stress programs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace beans::stress {

struct Options {
  std::vector<std::string> names;  // all scenarios if empty
  uint64_t seed = 1;
  uint64_t rounds = 20;
  uint64_t seconds = 0;
  unsigned threads = 0;  // by the seed if 0
  uint64_t scale = 1;
  bool check_heap = false;
  unsigned preemptions = 2;
  std::string replay;
};

// These print help or an error, and exit, if that is what the command line comes to.
Options parse_scenario_options(int argc, char** argv, const std::vector<std::string>& names);
Options parse_schedule_options(int argc, char** argv, const std::vector<std::string>& names);

}  // namespace beans::stress
