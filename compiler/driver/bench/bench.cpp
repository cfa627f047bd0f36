// Measures the variants. Each round runs every one once, in a new order, so that drift in the machine falls
// on all alike.
#include "compiler/driver/bench/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <random>

#include "compiler/driver/bench/results.h"
#include "compiler/driver/bench/variants.h"
#include "compiler/driver/cache_entries.h"
#include "compiler/driver/experiment.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/machine.h"
#include "compiler/driver/toolchain.h"
#include "compiler/support/source.h"

namespace beans::driver {
namespace {

constexpr unsigned kFewestRounds = 5;
// With fewer, an interval is too often narrow by luck.
constexpr unsigned kFewestRoundsToSettle = 10;
constexpr double kShortestReliableRun = 0.05;
constexpr double kMostBusyCpus = 0.2;
constexpr size_t kMostSites = 12;

struct Measured : Variant {
  std::string timed_executable;
  std::string counting_executable;
  Times seconds;
  Times cpu_seconds;
  long peak_kilobytes = 0;
  Results counts = Results::object();
  Results sites = Results::array();
};

// The line that FILE:LINE:COLUMN names. Empty if the file is missing or has no such line.
std::string source_at(const std::string& place) {
  const size_t colon = place.rfind(':', place.rfind(':') - 1);
  const std::string path = place.substr(0, colon);
  const SourceFile file(path, try_read_file(path).value_or(""));
  const size_t line = std::stoul(place.substr(colon + 1));
  const uint32_t last_line = file.locate(static_cast<uint32_t>(file.text().size())).line;
  if (line == 0 || line > last_line) return {};
  return boost::trim_copy(std::string(file.line_text(static_cast<uint32_t>(line))));
}

class BenchSession {
 public:
  BenchSession(const Invocation& invocation, const BenchOptions& options)
      : invocation_(invocation),
        options_(options),
        workers_(options.workers > 0 ? options.workers : std::min(available_cpus(), kMostWorkers)) {
    for (Variant& variant : choose_variants(options.variants, invocation.options, workers_))
      variants_.push_back({std::move(variant)});
    build();
    input_ = redirected_input();
  }

  Results run() {
    const LoadMeter load;
    const double start = now();
    for (const Measured& variant : variants_) {
      progress_.show("Warming up: " + variant.name);
      launch(variant, variant.timed_executable, {});
    }
    for (unsigned rounds = 0; !has_enough(rounds, now() - start);) time_round(++rounds);
    const double busy_cpus = load.busy_cpus();
    if (!options_.skips_counts) count_events();
    progress_.clear();
    return results(busy_cpus);
  }

 private:
  // Variants that differ only in their environment share a build.
  void build() {
    std::vector<BuildOptions> builds;
    const auto index_of = [&](const BuildOptions& build) -> size_t {
      const size_t index = std::ranges::find(builds, spell_options(build), spell_options) - builds.begin();
      if (index == builds.size()) builds.push_back(build);
      return index;
    };
    const auto counting = [&](BuildOptions build) {
      if (!options_.skips_counts) build.stats = true, build.optimisation = 1;
      return build;
    };
    for (const Measured& variant : variants_) index_of(variant.build);
    for (const Measured& variant : variants_) index_of(counting(variant.build));
    const std::vector<std::string> executables = build_variants(invocation_.source, builds);
    for (Measured& variant : variants_) {
      variant.timed_executable = executables[index_of(variant.build)];
      variant.counting_executable = executables[index_of(counting(variant.build))];
    }
  }

  Finished launch(const Variant& variant, const std::string& executable, Environment environment) {
    environment.insert(environment.end(), variant.environment.begin(), variant.environment.end());
    Command command{invocation_.arguments, std::move(environment), input_};
    command.arguments.insert(command.arguments.begin(), executable);
    Finished finished = run_command(command);
    if (finished.status != 0) {
      throw Failure(fmt::format("the variant '{}' ended with status {}, so there is nothing to time\n{}",
                                variant.name, finished.status, finished.errors));
    }
    if (!expected_output_) expected_output_ = finished.output;
    if (finished.output != *expected_output_) {
      throw Failure(fmt::format("the variant '{}' disagrees with the first run: {}", variant.name,
                                explorer::describe_difference(*expected_output_, finished.output)));
    }
    return finished;
  }

  // In percent, over each variant's ratio to the default. With no other variant, it is the interval of the
  // default's own time.
  double widest_interval() const {
    const auto times = options_.judges_cpu_time ? &Measured::cpu_seconds : &Measured::seconds;
    const Times& usual = variants_[0].*times;
    if (variants_.size() == 1) return compare_paired(usual, Times(usual.size(), 1)).width_percent();
    double widest = 0;
    for (const Measured& variant : variants_)
      widest = std::max(widest, compare_paired(variant.*times, usual).width_percent());
    return widest;
  }

  bool has_enough(unsigned rounds, double seconds) const {
    if (options_.rounds > 0) return rounds == options_.rounds;
    return (rounds >= kFewestRounds && seconds >= options_.seconds) ||
           (rounds >= kFewestRoundsToSettle && widest_interval() <= options_.width_percent);
  }

  void time_round(unsigned round) {
    std::vector<std::reference_wrapper<Measured>> order(variants_.begin(), variants_.end());
    std::ranges::shuffle(order, std::mt19937(round));
    const std::string width = round > 2 ? fmt::format(", intervals within {:.1f}%", widest_interval()) : "";
    for (Measured& variant : order) {
      progress_.show(fmt::format("Round {}{}: {}", round, width, variant.name));
      const Finished finished = launch(variant, variant.timed_executable, {});
      variant.seconds.push_back(finished.seconds);
      variant.cpu_seconds.push_back(std::max(finished.cpu_seconds, 1e-6));
      variant.peak_kilobytes = std::max(variant.peak_kilobytes, finished.peak_kilobytes);
    }
  }

  // In runs of their own, since counting costs time.
  void count_events() {
    const ScratchDirectory scratch(writable_cache_directory());
    const std::string file = scratch.path() + "/stats.json";
    for (Measured& variant : variants_) {
      progress_.show("Counting operations: " + variant.name);
      launch(variant, variant.counting_executable, {{"BEANS_STATS_FILE", file}});
      Results stats = Results::parse(read_file(file));
      for (const auto& [name, value] : stats.items()) {
        if (value.is_number() && name != "version") variant.counts[name] = value;
      }
      for (Results& site : stats["sites"]) {
        if (variant.sites.size() == kMostSites) break;
        site["source"] = source_at(site["site"]);
        variant.sites.push_back(site);
      }
    }
  }

  std::vector<std::string> warnings(double busy_cpus) const {
    std::vector<std::string> warnings;
    if (busy_cpus > kMostBusyCpus) {
      warnings.push_back(fmt::format(
          "The machine was busy: other work took {:.1f} of its {}. Wall time suffers more than CPU time.",
          busy_cpus, counted(available_cpus(), "CPU")));
    }
    if (options_.rounds == 0 && widest_interval() > options_.width_percent) {
      warnings.push_back(
          fmt::format("Time ran out with intervals within {:.1f}%, not {}%. Give it more --seconds.",
                      widest_interval(), options_.width_percent));
    }
    if (median(variants_[0].seconds) < kShortestReliableRun) {
      warnings.emplace_back(
          "These runs are so short that starting the process weighs on them. Give the program more work.");
    }
    return warnings;
  }

  Results describe(const Measured& variant) const {
    Results entry{{"name", variant.name}};
    for (const auto times : {&Measured::seconds, &Measured::cpu_seconds}) {
      const std::string prefix = key_prefix(times == &Measured::cpu_seconds);
      entry[prefix + "seconds"] = variant.*times;
      entry[prefix + "median_seconds"] = median(variant.*times);
      put_ratio(entry, prefix, compare_paired(variant.*times, variants_[0].*times));
    }
    entry["peak_kilobytes"] = variant.peak_kilobytes;
    entry["counts"] = variant.counts;
    entry["sites"] = variant.sites;
    return entry;
  }

  Results results(double busy_cpus) const {
    Results results{
        {"format", kResultsFormat},
        {"version", version()},
        {"compiler", Toolchain(invocation_.options).description()},
        {"machine", {{"processor", processor_name()}, {"cpus", available_cpus()}, {"system", system_name()}}},
        {"program", invocation_.source.path},
        {"arguments", invocation_.arguments},
        {"workers", workers_},
        {"confidence", kConfidence},
        {"clock", options_.judges_cpu_time ? "cpu" : "wall"},
        {"busy_cpus", busy_cpus},
        {"warnings", warnings(busy_cpus)}};
    for (const Measured& variant : variants_) results["variants"].push_back(describe(variant));
    return results;
  }

  const Invocation& invocation_;
  const BenchOptions& options_;
  unsigned workers_;
  std::vector<Measured> variants_;
  std::string input_;
  std::optional<std::string> expected_output_;
  Progress progress_;
};

}  // namespace

int bench(const Invocation& invocation, const BenchOptions& options) {
  // A C++ file is built without `compile`, which would refuse it.
  if (invocation.source.front.kind == Front::Cpp) throw refusal_of_cpp(invocation.source.path);
  const Results baseline = options.baseline_path.empty() ? Results() : read_baseline(options);
  Results results = BenchSession(invocation, options).run();
  const bool has_regression = !baseline.is_null() && compare_with_baseline(results, baseline, options);
  print_results(results);
  // A file's name, or an argument, need not be UTF-8.
  const std::string json = results.dump(2, ' ', false, Results::error_handler_t::replace) + "\n";
  if (!options.json_path.empty()) write_file(options.json_path, json);
  if (!options.report_path.empty()) write_file(options.report_path, results_as_page(Results::parse(json)));
  return has_regression ? 1 : 0;
}

}  // namespace beans::driver
