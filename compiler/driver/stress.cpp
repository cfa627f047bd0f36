// `beans stress`. A seed decides a run's whole configuration: the check, the workers, the policy,
// and how the runtime perturbs the schedule. Every run must end as an unperturbed first one did.
#include "compiler/driver/stress.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "compiler/driver/experiment.h"

namespace beans::driver {
namespace {

// These three lengths share no factor, so 30 seeds in a row give every combination.
constexpr std::array kCheckNames = {"the checked heap", "ThreadSanitizer", "AddressSanitizer"};
constexpr std::array kPolicies = {"spawn", "lazy"};
constexpr std::array kWorkerCounts = {1, 2, 4, 8, 16};

// A run hangs if it takes this many times as long as the slowest before it, and at least this long.
constexpr double kHangFactor = 40;
constexpr double kShortestHang = 10;

struct Configuration {
  uint64_t seed = 0;
  size_t check = 0;
  Environment environment;
};

Configuration configuration_for(uint64_t seed) {
  return {seed,
          seed % kCheckNames.size(),
          {{"BEANS_SCHEDULE_SEED", std::to_string(seed)},
           {"BEANS_WORKERS", std::to_string(kWorkerCounts[seed % kWorkerCounts.size()])},
           {"BEANS_PROMOTION", kPolicies[seed % kPolicies.size()]}}};
}

bool has_report(const Finished& run) {
  std::string lines = "\n" + run.errors;
  bool runtime_failed = run.status != 0 && lines.find("\nbeans: ") != std::string::npos;
  return runtime_failed || lines.find("Sanitizer: ") != std::string::npos;
}

class StressSession {
 public:
  StressSession(const Invocation& invocation, const StressOptions& options)
      : invocation_(invocation), options_(options), builds_(kCheckNames.size(), invocation.options) {
    for (BuildOptions& build : builds_) build.optimisation = 1;
    builds_[0].check_heap = true;
    builds_[1].sanitizer = Sanitizer::Thread;
    builds_[2].sanitizer = Sanitizer::Address;
    executables_ = build_variants(invocation.source, builds_);
    input_ = redirected_input();
  }

  int run() {
    double start = now();
    Configuration plain{.environment = {{"BEANS_WORKERS", "1"}, {"BEANS_PROMOTION", "spawn"}}};
    reference_ = launch(plain, std::max(kShortestHang, options_.seconds / 2));
    if (!judge(plain, reference_)) return 1;

    uint64_t runs = 0;
    double slowest = reference_.seconds;
    // However short the budget, each check has its turn.
    while ((runs < kCheckNames.size() || now() - start < options_.seconds) &&
           (options_.most_runs == 0 || runs < options_.most_runs)) {
      Configuration configuration = configuration_for(options_.first_seed + runs);
      progress_.show(fmt::format("{} runs clean after {:.0f} of {:.0f} s; seed {} under {}", runs,
                                 now() - start, options_.seconds, configuration.seed,
                                 kCheckNames[configuration.check]));
      Finished finished = launch(configuration, std::max(kShortestHang, kHangFactor * slowest));
      if (!judge(configuration, finished)) return 1;
      slowest = std::max(slowest, finished.seconds);
      ++runs;
    }
    progress_.clear();
    fmt::print("Passed: {} in {:.1f} s (seeds {} to {}) gave no report, leak, hang or difference.\n",
               counted(runs, "run"), now() - start, options_.first_seed, options_.first_seed + runs - 1);
    // It may have failed before its tasks, for want of an argument.
    if (reference_.status != 0) {
      fmt::print("But every run ended with status {}.\n{}", reference_.status, reference_.errors);
    }
    return 0;
  }

 private:
  Finished launch(const Configuration& configuration, double time_limit) const {
    Command command{invocation_.arguments, configuration.environment, input_};
    command.arguments.insert(command.arguments.begin(), executables_[configuration.check]);
    command.time_limit = options_.hang_seconds > 0 ? options_.hang_seconds : time_limit;
    return run_command(command);
  }

  std::string find_fault(const Finished& run) const {
    if (has_report(run)) return "a report\n" + run.errors;
    if (run.timed_out) {
      return fmt::format("a hang: still running after {:.0f} s (--timeout allows it longer)\n{}", run.seconds,
                         run.errors);
    }
    if (run.signal != 0) return fmt::format("a crash: {}\n{}", strsignal(run.signal), run.errors);
    if (run.status != reference_.status) {
      return fmt::format("exit status {}, where the first run had {}\n{}", run.status, reference_.status,
                         run.errors);
    }
    if (options_.ignore_output || run.output == reference_.output) return {};
    return "outputs that differ: " + describe_difference(reference_.output, run.output);
  }

  // Reports a fault, and gives whether the run was clean.
  bool judge(const Configuration& configuration, const Finished& run) {
    std::string fault = find_fault(run);
    if (fault.empty()) return true;
    progress_.clear();
    std::vector<std::string> again = spell_options(builds_[configuration.check]);
    again.insert(again.begin(), {"beans", "run"});
    std::ranges::copy(spell_source(invocation_.source), std::back_inserter(again));
    again.insert(again.end(), invocation_.arguments.begin(), invocation_.arguments.end());
    std::string when = &run == &reference_ ? "in the first run, which has no seed"
                                           : fmt::format("with seed {}", configuration.seed);
    fmt::print("FAILED {}, under {}: {}\nTo try this configuration again{}:\n  {}\n", when,
               kCheckNames[configuration.check], fault, input_.empty() ? "" : ", with the same input",
               quote_command(again, configuration.environment));
    return false;
  }

  const Invocation& invocation_;
  const StressOptions& options_;
  std::vector<BuildOptions> builds_;
  std::vector<std::string> executables_;
  std::string input_;
  Finished reference_;
  Progress progress_;
};

}  // namespace

int stress(const Invocation& invocation, const StressOptions& options) {
  return StressSession(invocation, options).run();
}

}  // namespace beans::driver
