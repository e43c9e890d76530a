#pragma once

#include <vector>

#include "data/inputs.hpp"

namespace ilsvm {

/// All that MT-iLSVM's likelihood needs of the data: the mean of x x^T over the T (task, row) pairs.
/// The matrix is formed only when it is smaller than the rows; otherwise it is applied as X^T (X .) / N.
class Scatter {
 public:
  /// Each row of `inputs`, which must outlive this, counts once for each of its tasks.
  Scatter(const Inputs& inputs, Index tasks_of_a_row);

  Index inputs() const { return inputs_->cols(); }
  double pairs() const { return pairs_; }
  const std::vector<double>& diagonal() const { return diagonal_; }
  double trace() const { return trace_; }
  /// The mean of the diagonal, or 1 when every input is zero.
  double mean_variance() const { return trace_ > 0 ? trace_ / static_cast<double>(inputs()) : 1; }

  /// S b / T, on all threads.
  Matrix<float> times(ConstView b) const;

 private:
  const Inputs* inputs_;
  double pairs_;
  Matrix<float> formed_;
  std::vector<double> diagonal_;
  double trace_;
};

}  // namespace ilsvm
