#pragma once

#include <vector>

#include "data/inputs.hpp"

namespace ilsvm {

/// |x_n| for each training row. Training sees it standardised, so that r and c do not pull against each
/// other.
struct RowLengths {
  explicit RowLengths(const Inputs& inputs);
  /// For an encoder without the term in |x|.
  explicit RowLengths(Index rows) : standardised(rows) {}

  /// Adds rows that take no part in the constants.
  void append(const Inputs& rows);

  std::vector<float> standardised;
  double mean = 0;
  double scale = 0;             ///< 1 / deviation, or 0 when the rows have one length
  double root_mean_square = 1;  ///< 1 when every row is zero
};

}  // namespace ilsvm
