#pragma once

#include <limits>
#include <vector>

#include "data/column_statistics.hpp"

namespace ilsvm {

/// What a column's quantiles say of it. A few values, however far out, cannot move them.
struct Tail {
  float median = 0;
  /// The median distance of the other values from the median. 0 for a column that is left as it is.
  float spread = 0;
  float off_median_share = 0;
  /// asinh((x - pivot) / width) is linear where the values crowd, and logarithmic beyond.
  float pivot = 0;
  float width = 0;
  /// Values beyond these are wild. The widest floats on a side that has none.
  float least = std::numeric_limits<float>::lowest();
  float most = std::numeric_limits<float>::max();

  /// Whether the column's variance is that of its tail, so that scaling by it would crush the other values.
  bool heavy(const ColumnStatistics& column) const;
};

struct Cell {
  Index row = 0;
  Index column = 0;

  auto operator<=>(const Cell&) const = default;
};

struct Tails {
  std::vector<Tail> columns;
  /// The few values that a wide gap parts from all others of their column, in the order of the rows.
  std::vector<Cell> wild;
};

Tails find_tails(const Rows& rows, const std::vector<ColumnStatistics>& columns);

}  // namespace ilsvm
