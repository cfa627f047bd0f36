// Runs the stress scenarios. A round's seed fixes its workers, its policy and its perturbation.
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <csignal>
#include <cstdio>

#include "runtime/base/exit.h"
#include "runtime/heap/observed.h"
#include "stress/options.h"
#include "stress/scenario.h"

namespace beans::stress {
namespace {

constexpr unsigned kSecondsToHang = 20;

// What is printed if the process ends in the middle of a round.
std::string command_for_round;

void name_round() {
  if (!command_for_round.empty()) detail::write_error({"failed in: ", command_for_round, "\n"});
}

void run_round(const Scenario& scenario, const Options& options, uint64_t seed, const char* program) {
  constexpr std::array<unsigned, 7> kWorkers = {2, 4, 3, 1, 8, 2, 64};
  const Round round{seed, options.threads != 0 ? options.threads : kWorkers[seed % kWorkers.size()],
                    options.scale};
  command_for_round = std::string(program) + " " + std::string(scenario.name) + " --rounds 1 --seed " +
                      std::to_string(seed) + " --threads " + std::to_string(round.workers) + " --scale " +
                      std::to_string(round.scale) + (options.check_heap ? " --check-heap" : "");
  alarm(kSecondsToHang * round.scale);
  // Some rounds are left alone, because the real publication policy only runs in those.
  const Settings settings{.workers = round.workers,
                          .promotion = seed % 3 == 0 ? Promotion::Spawn : Promotion::Lazy,
                          .seed = seed % 4 == 1 ? std::nullopt : std::optional(seed)};
  if (scenario.starts_its_own_runtime) return scenario.run(round);
  run_as_main(settings, [&] { scenario.run(round); });
}

int run(int argc, char** argv) {
  std::vector<Scenario> scenarios(heap_scenarios().begin(), heap_scenarios().end());
  scenarios.insert(scenarios.end(), task_scenarios().begin(), task_scenarios().end());
  std::vector<std::string> names(scenarios.size());
  std::transform(scenarios.begin(), scenarios.end(), names.begin(),
                 [](const Scenario& one) { return one.name; });
  const Options options = parse_scenario_options(argc, argv, names);
  std::erase_if(scenarios, [&](const Scenario& one) {
    return !options.names.empty() && std::count(options.names.begin(), options.names.end(), one.name) == 0;
  });

  observed::start({.check_heap = options.check_heap});
  call_before_exit(name_round);
  std::signal(SIGALRM, [](int) { fatal("stress: a round hangs"); });
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(options.seconds);
  uint64_t rounds = 0;
  for (; rounds < options.rounds || std::chrono::steady_clock::now() < deadline; ++rounds) {
    for (const Scenario& scenario : scenarios) run_round(scenario, options, options.seed + rounds, argv[0]);
  }
  alarm(0);
  command_for_round.clear();
  observed::finish(true);
  std::printf("%zu scenarios ran to their end with each of %" PRIu64 " seeds\n", scenarios.size(), rounds);
  return 0;
}

}  // namespace
}  // namespace beans::stress

// The sanitizers call these by name. ThreadSanitizer is to stop at its first report.
extern "C" const char* __tsan_default_options() { return "halt_on_error=1:atexit_sleep_ms=0"; }
extern "C" void __sanitizer_report_error_summary(const char* summary) {
  beans::detail::write_error({summary, "\n"});
  beans::stress::name_round();
}

int main(int argc, char** argv) try {
  return beans::stress::run(argc, argv);
} catch (const std::exception& error) {
  beans::fatal(error.what());
}
