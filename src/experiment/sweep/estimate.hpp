#pragma once

#include <limits>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// The mean and the sample standard deviation of some repeats. Each is NaN when there are too few.
struct Estimate {
  Index count = 0;
  double mean = std::numeric_limits<double>::quiet_NaN();
  double deviation = std::numeric_limits<double>::quiet_NaN();

  /// NaN values are left out.
  static Estimate of(std::vector<double> values);
  /// Half the width of Student's 95 % confidence interval for the mean.
  double margin() const;
  /// Of differences: whether noise could account for the mean, as far as the noise is known.
  bool may_be_zero() const;
};

}  // namespace ilsvm
