// Ratios of times: geometric means, with Student's interval on the logarithms.
#pragma once

#include <vector>

namespace beans::driver {

inline constexpr double kConfidence = 0.95;

struct Ratio {
  double estimate;
  double low;
  double high;

  bool is_within_noise() const { return low <= 1 && 1 <= high; }
  double width_percent() const { return 100 * (high / estimate - 1); }
};

using Times = std::vector<double>;

// For times from the same rounds.
Ratio compare_paired(const Times& times, const Times& baseline);
// For times from separate runs, by Welch's method.
Ratio compare_unpaired(const Times& times, const Times& baseline);

double median(Times values);

}  // namespace beans::driver
