// Each comparison needs at least two times on either side.
#include "compiler/driver/bench/ratios.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace beans::driver {
namespace {

struct MeanLogarithm {
  double mean;
  double variance;  // of the mean
  double freedom;
};

MeanLogarithm summarise(Times values) {
  for (double& value : values) value = std::log(value);
  const auto [mean, variance] = boost::math::statistics::mean_and_sample_variance(values);
  const auto count = static_cast<double>(values.size());
  return {mean, variance / count, count - 1};
}

Ratio ratio_of(const MeanLogarithm& logarithm) {
  const auto [mean, variance, freedom] = logarithm;
  const double margin =
      variance > 0 ? quantile(boost::math::students_t(freedom), (1 + kConfidence) / 2) * std::sqrt(variance)
                   : 0;
  return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin)};
}

}  // namespace

Ratio compare_paired(const Times& times, const Times& baseline) {
  Times ratios(times.size());
  std::ranges::transform(times, baseline, ratios.begin(), std::divides());
  return ratio_of(summarise(ratios));
}

Ratio compare_unpaired(const Times& times, const Times& baseline) {
  const MeanLogarithm a = summarise(times);
  const MeanLogarithm b = summarise(baseline);
  const double variance = a.variance + b.variance;
  return ratio_of(
      {a.mean - b.mean, variance,
       variance * variance / (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom)});
}

double median(Times values) { return boost::math::statistics::median(values); }

}  // namespace beans::driver
