// Compares a benchmark with a saved one, variant by variant.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/driver/bench/results.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/support/source.h"

namespace beans::driver {
namespace {

void check_variants(const Results& baseline, const BenchOptions& options) {
  for (const Results& variant : baseline.at("variants")) {
    const std::string name = variant.at("name");
    if (options.judges_cpu_time && !variant.contains("cpu_seconds"))
      throw Failure("it has no CPU times, so leave out --clock=cpu");
    const Times times = variant.at(key_prefix(options.judges_cpu_time) + "seconds");
    if (times.size() < 2 || std::ranges::min(times) <= 0)
      throw Failure(fmt::format("its variant '{}' needs at least two times, all above zero", name));
  }
}

}  // namespace

Results read_baseline(const BenchOptions& options) {
  const std::string& path = options.baseline_path;
  const std::string bytes = read_file(path);
  const auto refusal = [&](const char* reason) {
    return Failure(
        fmt::format("cannot use '{}' as a baseline, which `bench --json` saves: {}", path, reason));
  };
  try {
    std::error_code missing;
    for (const std::string& output : {options.json_path, options.report_path}) {
      if (std::filesystem::equivalent(path, output, missing)) throw Failure("this run would overwrite it");
    }
    Results baseline = Results::parse(SourceFile(path, bytes).text());
    if (baseline.at("format") != kResultsFormat) throw Failure("it is in a format of a later beans");
    check_variants(baseline, options);
    return baseline;
  } catch (const std::exception& error) {
    throw refusal(error.what());
  }
}

bool compare_with_baseline(Results& results, const Results& baseline, const BenchOptions& options) {
  results["baseline"] = options.baseline_path;
  for (const char* key : {"program", "arguments", "workers", "machine", "compiler"}) {
    if (!baseline.contains(key) || baseline[key] == results[key]) continue;
    results["warnings"].push_back(
        fmt::format("The baseline differs in its {}: {}.", key, baseline[key].dump()));
  }
  const std::string key = key_prefix(options.judges_cpu_time) + "seconds";
  bool has_match = false;
  bool has_regression = false;
  for (Results& variant : results["variants"]) {
    for (const Results& earlier : baseline["variants"]) {
      if (earlier["name"] != variant["name"]) continue;
      const Ratio ratio = compare_unpaired(variant[key], earlier[key]);
      const bool is_regression =
          options.fail_above_percent && ratio.low > 1 + *options.fail_above_percent / 100;
      variant["baseline"] = {{"median_seconds", median(earlier[key])}, {"is_regression", is_regression}};
      put_ratio(variant["baseline"], "", ratio);
      has_match = true;
      has_regression = has_regression || is_regression;
    }
  }
  if (!has_match) results["warnings"].push_back("The baseline has none of these variants.");
  return has_regression || (!has_match && options.fail_above_percent);
}

}  // namespace beans::driver
