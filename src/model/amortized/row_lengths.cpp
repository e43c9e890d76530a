#include "model/amortized/row_lengths.hpp"

#include <cmath>

namespace ilsvm {

RowLengths::RowLengths(const Inputs& inputs) {
  const std::vector<double> squares = inputs.squared_norms();
  const auto rows = static_cast<double>(inputs.rows());
  double mean_square = 0;
  for (const double square : squares) {
    mean_ += std::sqrt(square) / rows;
    mean_square += square / rows;
  }
  if (mean_square > 0) root_mean_square_ = std::sqrt(mean_square);
  const double variance = mean_square - mean_ * mean_;
  if (variance > 1e-6 * mean_square) scale_ = 1 / std::sqrt(variance);
  for (const double square : squares)
    standardised_.push_back(static_cast<float>((std::sqrt(square) - mean_) * scale_));
}

}  // namespace ilsvm
