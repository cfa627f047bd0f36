// The results of a benchmark are one JSON document, as docs/commands.md describes it. The table, the page and
// the comparison with a baseline all read that.
#pragma once

#include <nlohmann/json.hpp>

#include "compiler/driver/bench/bench.h"
#include "compiler/driver/bench/ratios.h"

namespace beans::driver {

using Results = nlohmann::ordered_json;

inline constexpr int kResultsFormat = 1;

// The keys for CPU time are those for wall time after a prefix.
inline std::string key_prefix(bool is_cpu_time) { return is_cpu_time ? "cpu_" : ""; }

inline void put_ratio(Results& object, const std::string& prefix, const Ratio& ratio) {
  object[prefix + "ratio"] = ratio.estimate;
  object[prefix + "interval"] = {ratio.low, ratio.high};
  object[prefix + "within_noise"] = ratio.is_within_noise();
}

inline Ratio ratio_in(const Results& object, const std::string& prefix = "") {
  const Results& interval = object.at(prefix + "interval");
  return {object.at(prefix + "ratio"), interval.at(0), interval.at(1)};
}

// baseline.cpp. Reading throws Failure unless the file holds results that these options can be judged by.
Results read_baseline(const BenchOptions& options);
// Adds "baseline" to each variant that has one, and says whether any is a regression.
bool compare_with_baseline(Results& results, const Results& baseline, const BenchOptions& options);

// table.cpp
void print_results(const Results& results);

// page.cpp
std::string results_as_page(const Results& results);

}  // namespace beans::driver
