#pragma once

#include <limits>
#include <vector>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// Rounds to single precision, without overflow.
inline float to_float(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

/// Fewer columns than this can look alike by chance.
inline constexpr Index kManyColumns = 16;

/// A column's present values. One with none looks like a column of zeros.
struct ColumnStatistics {
  double mean = 0;
  double variance = 0;
  double least = 0;
  double most = 0;
  double nonzero_share = 0;
  Index missing = 0;

  /// Whether the values differ by no more than a few steps of single-precision rounding.
  bool constant() const;
  /// Whether every value is one of the two extremes, as in an indicator.
  bool two_valued() const;
  /// The standard deviation, but for a column that is seldom other than 0 that of one that often is. Its own
  /// would blow it up the more, the less it says.
  double deviation() const;
};

/// Throws InputError at an infinite value.
std::vector<ColumnStatistics> column_statistics(const Rows& rows);

}  // namespace ilsvm
