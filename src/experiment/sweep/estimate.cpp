#include "experiment/sweep/estimate.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace ilsvm {

Estimate Estimate::of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {};
  // Welford's updates give equal values a deviation of exactly zero.
  Estimate estimate{.count = 0, .mean = 0};
  double squares = 0;
  for (const double value : values) {
    const double step = value - estimate.mean;
    estimate.mean += step / static_cast<double>(++estimate.count);
    squares += step * (value - estimate.mean);
  }
  if (estimate.count > 1) estimate.deviation = std::sqrt(squares / static_cast<double>(estimate.count - 1));
  return estimate;
}

double Estimate::margin() const {
  if (count < 2) return deviation;
  const auto n = static_cast<double>(count);
  return quantile(boost::math::students_t(n - 1), 0.975) * deviation / std::sqrt(n);
}

bool Estimate::may_be_zero() const { return mean == 0 || std::abs(mean) <= margin(); }

}  // namespace ilsvm
