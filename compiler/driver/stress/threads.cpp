// Runs on real threads. A seed decides a run's whole configuration: the check, the workers, the policy, and
// how the runtime perturbs the schedule. Every run must end as an unperturbed first one did.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/driver/experiment.h"
#include "compiler/driver/stress/phases.h"

namespace beans::driver {
namespace {

// These three lengths share no factor, so 30 seeds in a row give every combination.
constexpr std::array kCheckNames = {"the checked heap", "ThreadSanitizer", "AddressSanitizer"};
constexpr std::array kPolicies = {"spawn", "lazy"};
constexpr std::array kWorkerCounts = {1, 2, 4, 8, 16};

struct Configuration {
  std::string name;
  size_t check = 0;
  Environment environment;
};

Configuration configuration_for(uint64_t seed) {
  return {fmt::format("with seed {}", seed),
          seed % kCheckNames.size(),
          {{"BEANS_SCHEDULE_SEED", std::to_string(seed)},
           {"BEANS_WORKERS", std::to_string(kWorkerCounts[seed % kWorkerCounts.size()])},
           {"BEANS_PROMOTION", kPolicies[seed % kPolicies.size()]}}};
}

std::vector<BuildOptions> builds_for(BuildOptions base) {
  base.optimisation = 1;
  std::vector<BuildOptions> builds(kCheckNames.size(), base);
  builds[0].check_heap = true;
  builds[1].sanitizer = Sanitizer::Thread;
  builds[2].sanitizer = Sanitizer::Address;
  return builds;
}

class ThreadRuns {
 public:
  explicit ThreadRuns(StressSubject& subject)
      : subject_(subject),
        options_(subject.options),
        builds_(builds_for(subject.invocation.options)),
        executables_(build_variants(subject.invocation.source, builds_)) {}

  PhaseResult run(double seconds) {
    const double start = now();
    const Configuration plain{
        "in the first run, which has no seed", 0, {{"BEANS_WORKERS", "1"}, {"BEANS_PROMOTION", "spawn"}}};
    const Finished first = launch(plain, patience_for_first_run(options_));
    if (const std::string fault = fault_of(first); !fault.empty()) return fail(plain, fault);

    uint64_t runs = 0;
    double slowest = first.seconds;
    // However short the budget, each check has its turn.
    while ((runs < kCheckNames.size() || now() - start < seconds) &&
           (options_.most_runs == 0 || runs < options_.most_runs)) {
      const Configuration configuration = configuration_for(options_.first_seed + runs);
      progress_.show(fmt::format("{} runs clean after {:.0f} of {:.0f} s; {} under {}", runs, now() - start,
                                 seconds, configuration.name, kCheckNames[configuration.check]));
      const Finished run = launch(configuration, explorer::kHangFactor * slowest);
      if (first_is_to_blame(run, first)) return fail(plain, fault_of(first, run, true));
      if (const std::string fault = fault_of(run, first, options_.ignore_output); !fault.empty())
        return fail(configuration, fault);
      slowest = std::max(slowest, run.seconds);
      ++runs;
    }
    progress_.clear();
    fmt::print(
        "Passed: {} on real threads in {:.1f} s (seeds {} to {}) gave no report, leak, hang or "
        "difference.\n",
        counted(runs, "run"), now() - start, options_.first_seed, options_.first_seed + runs - 1);
    return {.common = {.status = first.status, .errors = first.errors}};
  }

 private:
  Finished launch(const Configuration& configuration, double patience) const {
    return subject_.run(
        executables_[configuration.check], configuration.environment,
        options_.hang_seconds > 0 ? options_.hang_seconds : std::max(explorer::kShortestHang, patience));
  }

  PhaseResult fail(Configuration configuration, const std::string& fault) {
    progress_.clear();
    fmt::print(
        "FAILED on real threads {}, under {}: {}\nReal threads may need several tries to fail again.\n",
        configuration.name, kCheckNames[configuration.check], fault);
    if (subject_.invocation.source.front.kind == Front::Cpp &&
        fault.find("ThreadSanitizer") != std::string::npos)
      fmt::print("ThreadSanitizer does not see fences. If your order rests on one, use --only controlled.\n");
    std::vector<std::string> words = spell_options(builds_[configuration.check]);
    words.insert(words.begin(), "run");
    configuration.environment.emplace_back("LEAN_ABORT_ON_PANIC", "1");
    subject_.print_replay(std::move(words), configuration.environment);
    return {.has_failed = true};
  }

  StressSubject& subject_;
  const StressOptions& options_;
  std::vector<BuildOptions> builds_;
  std::vector<std::string> executables_;
  Progress progress_;
};

}  // namespace

double patience_for_first_run(const StressOptions& options) {
  return std::max(explorer::kShortestHang, options.seconds / 2);
}

PhaseResult run_on_threads(StressSubject& subject, double seconds) {
  return ThreadRuns(subject).run(seconds);
}

}  // namespace beans::driver
