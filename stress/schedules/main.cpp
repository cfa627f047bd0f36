// Runs protocols under every schedule, or replays one.
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "runtime/heap/observed.h"
#include "stress/options.h"
#include "stress/scenario.h"
#include "stress/schedules/protocols.h"

namespace beans::stress {
namespace {

// What is printed, before the schedule, if the process ends in the middle of a run.
std::string command_for_run;

int run(int argc, char** argv) {
  std::vector<Protocol> protocols = race_protocols();
  for (const Protocol& protocol : fairness_protocols()) protocols.push_back(protocol);
  std::vector<std::string> names(protocols.size());
  std::transform(protocols.begin(), protocols.end(), names.begin(),
                 [](const Protocol& one) { return one.name; });
  const Options options = parse_schedule_options(argc, argv, names);

  // Only one thread runs at a time, and they hand over fastest on one core.
  cpu_set_t cores{};
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
  observed::start({.stats = true, .check_heap = true});
  call_before_exit([] {
    dprintf(STDERR_FILENO, "failed in: %s --replay 0%s\n", command_for_run.c_str(),
            current_schedule().c_str());
  });

  for (const Protocol& protocol : protocols) {
    const std::string& name = protocol.name;
    if (!options.names.empty() && std::count(options.names.begin(), options.names.end(), name) == 0) continue;
    command_for_run =
        std::string(argv[0]) + " " + name + " --preemptions " + std::to_string(options.preemptions);
    const unsigned preemptions =
        options.preemptions - std::min(options.preemptions, protocol.fewer_preemptions);
    if (!options.replay.empty()) {
      replay(protocol, preemptions, options.replay.substr(1));  // the 0 keeps it from being empty
      continue;
    }
    const uint64_t schedules = explore(protocol, preemptions);
    std::printf("%-34s %u workers %9" PRIu64 " schedules\n", name.c_str(), protocol.workers, schedules);
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace
}  // namespace beans::stress

int main(int argc, char** argv) try {
  return beans::stress::run(argc, argv);
} catch (const std::exception& error) {
  beans::fatal(error.what());
}
