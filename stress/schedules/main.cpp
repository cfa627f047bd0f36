// Runs protocols under every schedule, or replays one.
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "explorer/controller.h"
#include "explorer/search.h"
#include "runtime/base/sync.h"
#include "runtime/heap/observed.h"
#include "stress/options.h"
#include "stress/scenario.h"
#include "stress/schedules/protocols.h"

namespace beans::stress {
namespace {

using explorer::Record;
using explorer::Schedule;
using std::chrono::milliseconds;

constexpr uint64_t kStepsToLivelock = 100000;
// To track races makes a run several times as slow, and a race shows in every run that makes both accesses.
constexpr unsigned kPreemptionsForRaces = 2;

// For the message of a process that ends in the middle of a run.
std::string command_for_run;
Schedule current_schedule;

void run_once(const Protocol& protocol, bool tracks_races, const Schedule& schedule, Record& record) {
  current_schedule = schedule;
  const explorer::Rules rules{.most_steps = kStepsToLivelock,
                              .late_choices_preempt = true,
                              .loses_wake_ups = protocol.loses_wake_ups,
                              .tracks_races = tracks_races};
  explorer::begin_run({rules, {schedule}, &record});
  run_as_main({.workers = protocol.workers, .promotion = protocol.promotion}, protocol.main);
  expect(observed::statistics().leaked == 0, "no leak");
}

uint64_t explore(const Protocol& protocol, bool tracks_races, unsigned preemptions, Record& record) {
  explorer::BoundedSearch search(preemptions - std::min(preemptions, protocol.fewer_preemptions), 0);
  uint64_t schedules = 0;
  do {
    run_once(protocol, tracks_races, search.schedule(), record);
    ++schedules;
  } while (search.advance(record));
  expect(search.is_whole(), "every schedule to repeat exactly");
  return schedules;
}

void pause_at_schedule_points() {
  detail::schedule_is_dictated = true;
  detail::schedule_hook = [](detail::Point point) {
    if (const explorer::Caller caller; caller)
      pause(*caller, point == detail::Point::Spin ? explorer::Pause::Spin : explorer::Pause::Step);
  };
}

int run(int argc, char** argv) {
  std::vector<Protocol> protocols = race_protocols();
  const size_t race_count = protocols.size();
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
  pause_at_schedule_points();
  call_before_exit([] {
    dprintf(STDERR_FILENO, "failed in: %s --replay %s\n", command_for_run.c_str(),
            current_schedule.text().c_str());
  });

  Record& record = Record::create();
  for (size_t index = 0; index != protocols.size(); ++index) {
    const Protocol& protocol = protocols[index];
    const std::string& name = protocol.name;
    if (!options.names.empty() && std::count(options.names.begin(), options.names.end(), name) == 0) continue;
    command_for_run = std::string(argv[0]) + " " + name;
    if (!options.replay.empty()) {
      const std::optional<Schedule> schedule = Schedule::parse(options.replay);
      expect(schedule.has_value(), "a schedule after --replay");
      run_once(protocol, index < race_count, *schedule, record);
      continue;
    }
    if (index < race_count)
      explore(protocol, true, std::min(options.preemptions, kPreemptionsForRaces), record);
    const uint64_t schedules = explore(protocol, false, options.preemptions, record);
    std::printf("%-34s %u workers %9" PRIu64 " schedules\n", name.c_str(), protocol.workers, schedules);
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace

void compute_for_a_millisecond() {
  {
    const explorer::Caller caller;
    const explorer::Time end = std::chrono::floor<milliseconds>(explorer::read_clock()) + milliseconds(1);
    wait_until(
        *caller, [] { return false; }, end, explorer::Pause::WaitForTime);
  }
  poll();
}

uint64_t milliseconds_passed() { return explorer::time_since_start() / milliseconds(1); }

}  // namespace beans::stress

int main(int argc, char** argv) try {
  return beans::stress::run(argc, argv);
} catch (const std::exception& error) {
  beans::fatal(error.what());
}
