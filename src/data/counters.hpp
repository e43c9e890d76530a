#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ilsvm/dataset.hpp"

// Columns that run one way through the rows: row numbers, serial numbers, times, and sorted measurements.
namespace ilsvm {

/// How a column runs through the rows. A few gaps and stray values are passed over.
struct Counting {
  bool monotone = false;  ///< in one direction from the first row to the last
  bool even = false;      ///< by one usual step, though it may skip numbers
  bool repeats = false;   ///< often with the same value as the row before
  bool serial = false;    ///< as identifiers and timestamps do, and measurements seldom

  /// A count that starts again must be even.
  explicit operator bool() const { return monotone || (even && serial); }
};

/// `value(row)` is NaN where it is missing. A column that is no count is given up after a few rows.
Counting find_counting(Index rows, const std::function<double(Index)>& value);

enum class CounterRole {
  none,         ///< no count, or one that is likely a measurement
  trend,        ///< the targets change along it, though the rows are not sorted by them
  doubtful,     ///< the rows are in order of it and of a target, but it may be a measurement
  leak,         ///< the rows are sorted by a target, so their order gives it away
  unconnected,  ///< it numbers the rows, and the targets hardly follow it
};

/// What a column, with a value for each row of `targets`, would be to a model.
CounterRole counter_role(std::span<const double> column, const Targets& targets);
/// The same for a column of dates. They are never unconnected, since their cycles may tell.
CounterRole date_role(std::span<const double> days, const Targets& targets);

/// The inputs that count through them, with how they do.
std::vector<std::pair<Index, Counting>> counting_inputs(const Rows& rows);

/// One value of dense or sparse rows.
float input_value(const Rows& rows, Index row, Index input);

}  // namespace ilsvm
