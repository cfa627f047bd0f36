// Parses the stress programs' options, in a unit of its own so that it is compiled once.
#include "stress/options.h"

#include <CLI/CLI.hpp>

namespace beans::stress {
namespace {

void parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error));
  }
}

}  // namespace

Options parse_scenario_options(int argc, char** argv, const std::vector<std::string>& names) {
  Options options;
  CLI::App app("Runs concurrent scenarios against the runtime, under a different schedule for each seed.");
  app.add_option("scenarios", options.names, "Those to run; by default, all")->check(CLI::IsMember(names));
  app.add_option("--seed", options.seed, "The first round's seed");
  app.add_option("--rounds", options.rounds, "How many seeds to try");
  app.add_option("--seconds", options.seconds, "Go on with more seeds for this long");
  app.add_option("--threads", options.threads, "Workers; by default the seed picks from 1 to 64")
      ->check(CLI::Range(1, 255));
  app.add_option("--scale", options.scale, "Multiplies the work in a round")->check(CLI::PositiveNumber);
  app.add_flag("--check-heap", options.check_heap, "Use the checked heap");
  parse(app, argc, argv);
  return options;
}

Options parse_schedule_options(int argc, char** argv, const std::vector<std::string>& names) {
  Options options;
  CLI::App app("Runs the runtime's small protocols under every schedule, up to a number of preemptions.");
  app.add_option("protocols", options.names, "Those to run; by default, all")->check(CLI::IsMember(names));
  app.add_option("--preemptions", options.preemptions,
                 "How often a thread that could go on may be interrupted");
  app.add_option("--replay", options.replay, "Run only this schedule, as a failure printed it");
  parse(app, argc, argv);
  return options;
}

}  // namespace beans::stress
