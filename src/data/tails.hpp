#pragma once

#include <functional>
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

  /// Whether the column's variance is that of its tail, so that scaling by it would crush the other values.
  bool heavy(const ColumnStatistics& column) const;
};

struct Cell {
  Index row = 0;
  Index column = 0;
  float value = 0;

  auto operator<=>(const Cell&) const = default;
};

/// Whether the value is written as the usual marks of a missing one are: -99, 999, -9999.9 and so on.
bool is_code(float value);

/// Wild values are real if the chance is below this that their rows would stand out so in other columns.
inline constexpr double kChanceOfReal = 0.02;

struct Tails {
  std::vector<Tail> columns;
  /// The values that a wide gap parts from all others of their column, in the order of the rows.
  std::vector<Cell> wild;

  /// Takes from `wild` each group of two or more, on one side of one column, whose rows are `borne_out`.
  /// Cells that are `surely_wild` are in no group.
  void forget_real(const std::function<bool(Cell)>& surely_wild,
                   const std::function<bool(std::span<const Index>)>& borne_out);
};

Tails find_tails(const Rows& rows, const std::vector<ColumnStatistics>& columns);

}  // namespace ilsvm
