#include "inference/amortized/row_lengths.hpp"

#include "numeric/eigen.hpp"

namespace ilsvm {

RowLengths::RowLengths(const Inputs& inputs) {
  const Eigen::ArrayXd lengths = vec(inputs.squared_norms()).cwiseSqrt();
  const double mean_square = lengths.square().mean();
  mean = lengths.mean();
  if (mean_square > 0) root_mean_square = std::sqrt(mean_square);
  if (mean_square - mean * mean > 1e-6 * mean_square) scale = 1 / std::sqrt(mean_square - mean * mean);
  standardised = to_vector<float>((lengths - mean) * scale);
}

void RowLengths::append(const Inputs& rows) {
  if (rows.rows() == 0) return;
  for (const double square : rows.squared_norms())
    standardised.push_back(static_cast<float>((std::sqrt(square) - mean) * scale));
}

}  // namespace ilsvm
