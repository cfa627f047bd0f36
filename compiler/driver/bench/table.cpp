// A benchmark's results for the terminal.
#include <fmt/core.h>

#include "compiler/driver/bench/results.h"
#include "compiler/driver/experiment.h"

namespace beans::driver {
namespace {

// A median, a ratio and its interval.
std::string time_cells(const Results& object, const std::string& prefix, bool has_interval) {
  const Ratio ratio = ratio_in(object, prefix);
  return fmt::format("{:>9.4f} {:>6.2f} {:>13}", object.at(prefix + "median_seconds").get<double>(),
                     ratio.estimate,
                     has_interval ? fmt::format("{:.2f} - {:.2f}", ratio.low, ratio.high) : "");
}

std::string time_titles(const char* title) {
  return fmt::format("{:>9} {:>6} {:>13}", title, "ratio", "95% interval");
}

void print_variants(const Results& results, size_t width) {
  constexpr const char* kRow = "{:<{}} {} {} {:>8} {:>12} {:>12}{}\n";
  fmt::print(kRow, "variant", width, time_titles("wall s"), time_titles("CPU s"), "peak MB", "plain ops",
             "atomic ops", "");
  for (const Results& variant : results["variants"]) {
    const bool is_default = variant["name"] == "default";
    const auto count = [&](const char* name) {
      return variant["counts"].contains(name) ? variant["counts"][name].dump() : "-";
    };
    const bool is_noise = ratio_in(variant, key_prefix(results["clock"] == "cpu")).is_within_noise();
    fmt::print(kRow, variant["name"].get<std::string>(), width, time_cells(variant, "", !is_default),
               time_cells(variant, "cpu_", !is_default),
               fmt::format("{:.1f}", variant["peak_kilobytes"].get<double>() / 1024), count("plain_ops"),
               count("atomic_ops"), is_noise && !is_default ? "  within noise" : "");
  }
}

void print_baseline(const Results& results, size_t width) {
  fmt::print("\nAgainst {}, by {} time. A ratio above 1 is slower than it was.\n\n",
             results["baseline"].get<std::string>(), results["clock"] == "cpu" ? "CPU" : "wall");
  fmt::print("{:<{}} {}\n", "variant", width, time_titles("then s"));
  for (const Results& variant : results["variants"]) {
    fmt::print("{:<{}} ", variant["name"].get<std::string>(), width);
    if (!variant.contains("baseline")) {
      fmt::print("not in the baseline\n");
      continue;
    }
    const Results& earlier = variant["baseline"];
    fmt::print("{}{}\n", time_cells(earlier, "", true),
               earlier["is_regression"] == true  ? "  REGRESSION"
               : earlier["within_noise"] == true ? "  within noise"
                                                 : "");
  }
}

}  // namespace

void print_results(const Results& results) {
  size_t width = 0;
  for (const Results& variant : results["variants"])
    width = std::max(width, variant["name"].get<std::string>().size());
  fmt::print("{}, {} interleaved rounds; all outputs agree. A ratio above 1 is slower than the default.\n\n",
             counted(results["workers"], "worker"), results["variants"][0]["seconds"].size());
  print_variants(results, width);
  if (results.contains("baseline")) print_baseline(results, width);
  for (const Results& warning : results["warnings"]) fmt::print("\n{}\n", warning.get<std::string>());
}

}  // namespace beans::driver
