#pragma once

#include <vector>

#include "data/inputs.hpp"

namespace ilsvm {

/// |x_n| for each training row. Training sees it standardised, so that r and c do not pull against each
/// other.
class RowLengths {
 public:
  explicit RowLengths(const Inputs& inputs);

  float standardised(Index row) const { return standardised_[row]; }
  double mean() const { return mean_; }
  /// 1 / deviation, or 0 when the rows have one length.
  double scale() const { return scale_; }
  /// 1 when every row is zero.
  double root_mean_square() const { return root_mean_square_; }

 private:
  std::vector<float> standardised_;
  double mean_ = 0;
  double scale_ = 0;
  double root_mean_square_ = 1;
};

}  // namespace ilsvm
