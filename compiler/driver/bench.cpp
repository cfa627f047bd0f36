// `beans bench`. Each round runs every variant once, in a new order, so that drift in the machine
// falls on all alike. A ratio is the geometric mean of a variant's time over the default's in the
// same round, with Student's interval on the logarithms.
#include "compiler/driver/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "compiler/driver/cache.h"
#include "compiler/driver/cache_entries.h"
#include "compiler/driver/experiment.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"

namespace beans::driver {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr double kConfidence = 0.95;
constexpr double kWantedSeconds = 20;
constexpr double kFewestRounds = 5;
constexpr double kMostRounds = 30;
constexpr double kShortestReliableRun = 0.05;
constexpr unsigned kEveryWorkerCountUpTo = 8;

enum Build : uint8_t { kDefault, kAtomic, kNoReuse, kNoBorrow, kBuildCount };

struct Variant {
  std::string name;
  Build build = kDefault;
  Environment environment;
  std::vector<double> seconds;
  long peak_kilobytes = 0;
  Json counts;
};

struct Ratio {
  double estimate;
  double low;
  double high;

  bool is_within_noise() const { return low <= 1 && 1 <= high; }
};

Ratio compare(const std::vector<double>& times, const std::vector<double>& baseline) {
  std::vector<double> logarithms(times.size());
  for (size_t i = 0; i < times.size(); ++i) logarithms[i] = std::log(times[i] / baseline[i]);
  auto count = static_cast<double>(times.size());
  double mean = std::accumulate(logarithms.begin(), logarithms.end(), 0.0) / count;
  double squares = 0;
  for (double value : logarithms) squares += (value - mean) * (value - mean);
  double margin = quantile(boost::math::students_t(count - 1), (1 + kConfidence) / 2) *
                  std::sqrt(squares / (count - 1) / count);
  return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin)};
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// The timed builds, then the same with counters.
std::vector<BuildOptions> builds_for(const BuildOptions& base) {
  std::vector<BuildOptions> builds(kBuildCount, base);
  builds[kAtomic].all_atomic = true;
  builds[kNoReuse].passes.disabled.emplace_back("reuse");
  builds[kNoBorrow].passes.disabled.emplace_back("borrow");
  for (size_t i = 0; i < kBuildCount; ++i) {
    builds.push_back(builds[i]);
    builds.back().stats = true;
    builds.back().optimisation = 1;
  }
  return builds;
}

std::vector<Variant> variants_for(unsigned workers) {
  Environment::value_type all{"BEANS_WORKERS", std::to_string(workers)};
  std::vector<Variant> variants = {{"default", kDefault, {all}},
                                   {"--rc=atomic", kAtomic, {all}},
                                   {"--no-reuse", kNoReuse, {all}},
                                   {"--no-borrow", kNoBorrow, {all}}};
  for (std::string policy : {"spawn", "lazy"}) {
    variants.push_back({"promotion=" + policy, kDefault, {all, {"BEANS_PROMOTION", policy}}});
  }
  for (unsigned count = 1; count < workers; count += count < kEveryWorkerCountUpTo ? 1 : count) {
    variants.push_back(
        {fmt::format("workers={}", count), kDefault, {{"BEANS_WORKERS", std::to_string(count)}}});
  }
  return variants;
}

class BenchSession {
 public:
  BenchSession(const Invocation& invocation, const BenchOptions& options)
      : invocation_(invocation),
        options_(options),
        workers_(options.workers > 0 ? options.workers : std::min(available_cpus(), kMostWorkers)),
        variants_(variants_for(workers_)),
        executables_(build_variants(invocation.source, builds_for(invocation.options))),
        input_(redirected_input()) {}

  void run() {
    double warm_up = 0;
    for (const Variant& variant : variants_) {
      progress_.show("Warming up: " + variant.name);
      warm_up += launch(variant, variant.build, {}).seconds;
    }
    auto fitting = static_cast<unsigned>(std::clamp(kWantedSeconds / warm_up, kFewestRounds, kMostRounds));
    time_rounds(options_.rounds > 0 ? options_.rounds : fitting);
    count_events();
    progress_.clear();
    print_table();
    if (options_.json_path.empty()) return;
    write_file(options_.json_path, to_json().dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  }

 private:
  Finished launch(const Variant& variant, size_t executable, Environment environment) {
    environment.insert(environment.end(), variant.environment.begin(), variant.environment.end());
    Command command{invocation_.arguments, std::move(environment), input_};
    command.arguments.insert(command.arguments.begin(), executables_[executable]);
    Finished finished = run_command(command);
    if (finished.status != 0) {
      throw Failure(fmt::format("the variant '{}' ended with status {}, so there is nothing to time\n{}",
                                variant.name, finished.status, finished.errors));
    }
    if (!expected_output_) expected_output_ = finished.output;
    if (finished.output != *expected_output_) {
      throw Failure(fmt::format("the variant '{}' disagrees with the first run: {}", variant.name,
                                describe_difference(*expected_output_, finished.output)));
    }
    return finished;
  }

  void time_rounds(unsigned rounds) {
    std::vector<Variant*> order;
    order.reserve(variants_.size());
    for (Variant& variant : variants_) order.push_back(&variant);
    std::minstd_rand random(rounds);
    for (unsigned round = 1; round <= rounds; ++round) {
      std::shuffle(order.begin(), order.end(), random);
      for (Variant* variant : order) {
        progress_.show(fmt::format("Round {} of {}: {}", round, rounds, variant->name));
        Finished finished = launch(*variant, variant->build, {});
        variant->seconds.push_back(finished.seconds);
        variant->peak_kilobytes = std::max(variant->peak_kilobytes, finished.peak_kilobytes);
      }
    }
  }

  // In runs of their own, since counting costs time.
  void count_events() {
    ScratchDirectory scratch(writable_cache_directory());
    std::string file = scratch.path() + "/stats.json";
    for (Variant& variant : variants_) {
      progress_.show("Counting operations: " + variant.name);
      launch(variant, kBuildCount + variant.build, {{"BEANS_STATS_FILE", file}});
      Json stats = Json::parse(read_file(file));
      for (const auto& [name, value] : stats.items()) {
        if (value.is_number() && name != "version") variant.counts[name] = value;
      }
    }
  }

  void print_table() const {
    const Variant& baseline = variants_[0];
    constexpr const char* kRow = "{:<16} {:>9} {:>6} {:>13} {:>9} {:>13} {:>13}{}\n";
    fmt::print(
        "{}, {} interleaved rounds; all outputs agree. A ratio above 1 is slower than the default.\n\n",
        counted(workers_, "worker"), baseline.seconds.size());
    fmt::print(kRow, "variant", "median s", "ratio", "95% interval", "peak MB", "plain ops", "atomic ops",
               "");
    for (const Variant& variant : variants_) {
      Ratio ratio = compare(variant.seconds, baseline.seconds);
      bool is_baseline = &variant == &baseline;
      fmt::print(kRow, variant.name, fmt::format("{:.4f}", median(variant.seconds)),
                 fmt::format("{:.2f}", ratio.estimate),
                 is_baseline ? "" : fmt::format("{:.2f} - {:.2f}", ratio.low, ratio.high),
                 fmt::format("{:.1f}", static_cast<double>(variant.peak_kilobytes) / 1024),
                 variant.counts.at("plain_ops").dump(), variant.counts.at("atomic_ops").dump(),
                 !is_baseline && ratio.is_within_noise() ? "  within noise" : "");
    }
    if (median(baseline.seconds) < kShortestReliableRun) {
      fmt::print(
          "\nThese runs are so short that starting the process weighs on them. Give the program more "
          "work.\n");
    }
  }

  Json to_json() const {
    Json results = Json::array();
    for (const Variant& variant : variants_) {
      Ratio ratio = compare(variant.seconds, variants_[0].seconds);
      results.push_back({{"name", variant.name},
                         {"seconds", variant.seconds},
                         {"median_seconds", median(variant.seconds)},
                         {"ratio", ratio.estimate},
                         {"interval", {ratio.low, ratio.high}},
                         {"within_noise", ratio.is_within_noise()},
                         {"peak_kilobytes", variant.peak_kilobytes},
                         {"counts", variant.counts}});
    }
    return {{"format", kFormatVersion},           {"program", invocation_.source.path},
            {"arguments", invocation_.arguments}, {"workers", workers_},
            {"confidence", kConfidence},          {"variants", results}};
  }

  const Invocation& invocation_;
  const BenchOptions& options_;
  unsigned workers_;
  std::vector<Variant> variants_;
  std::vector<std::string> executables_;
  std::string input_;
  std::optional<std::string> expected_output_;
  Progress progress_;
};

}  // namespace

void bench(const Invocation& invocation, const BenchOptions& options) {
  BenchSession(invocation, options).run();
}

}  // namespace beans::driver
