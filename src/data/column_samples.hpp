#pragma once

#include <vector>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// A column's present values in a sample of the rows. Most may be zeros, so those are only counted.
struct ColumnSample {
  std::vector<float> nonzero;  ///< in order
  Index zeros = 0;

  Index size() const { return std::ssize(nonzero) + zeros; }
  float ranked(Index rank) const;
  Index count_below(float value) const;
  Index count_above(float value) const;
};

/// From up to 4,096 rows, and fewer where they are long.
std::vector<ColumnSample> sample_columns(const Rows& rows);

}  // namespace ilsvm
