#pragma once

#include <vector>

#include "ilsvm/options.hpp"
#include "ilsvm/rows.hpp"

namespace ilsvm {

/// A column's present values. One with none looks like a column of zeros.
struct ColumnStatistics {
  double mean = 0;
  double variance = 0;
  double least = 0;
  double most = 0;
  double nonzero_share = 0;

  /// Whether the values differ by no more than a few steps of single-precision rounding.
  bool constant() const;
  /// Whether every value is one of the two extremes, as in an indicator.
  bool two_valued() const;
};

/// Throws InputError at an infinite value.
std::vector<ColumnStatistics> column_statistics(const Rows& rows);

/// `global` for columns that look like measurements in one unit, such as pixels or counts; else `columns`.
Scale automatic_scale(const std::vector<ColumnStatistics>& columns);

}  // namespace ilsvm
