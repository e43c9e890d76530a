#pragma once

#include <string>
#include <vector>

#include "explain/columns.hpp"

namespace ilsvm::explain {

/// A column as its user reads it, or a part of a date such as its weekday, in some rows.
struct Variable {
  enum class Kind { number, date, levels };

  Index column = 0;
  std::string name;
  Range inputs = {};  ///< those that hold it
  Kind kind = Kind::number;
  Column source = {};                    ///< its origin, and how its dates are written
  std::vector<std::string> levels = {};  ///< the names of 0, 1, ...
  bool cyclic = false;                   ///< the levels have an order, as months do
  std::vector<float> values = {};        ///< a level's number, or a value less the origin; NaN for a gap

  /// The rows without a gap, by increasing value.
  std::vector<Index> sorted_rows() const;
  /// One of `values` as the user would write it.
  std::string text(float value) const;
};

/// Those of the given columns, but for the task. A number with two values in the rows counts as levels.
std::vector<Variable> read_variables(const Schema& schema, const Rows& rows, std::span<const Index> columns);

}  // namespace ilsvm::explain
