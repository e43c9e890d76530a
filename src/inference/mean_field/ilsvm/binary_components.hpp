#pragma once

#include <optional>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

struct Whitened {
  Matrix<float> columns;          ///< orthogonal, each with a mean square of 1
  std::vector<double> variances;  ///< the mean square along each before scaling, largest first
};

/// The principal components of some columns, without those that only rounding has left.
Whitened whiten(const Matrix<float>& columns);

/// Rotates white, centred columns so that each comes as close as it can to taking only two values, and shifts
/// each so that it is positive at its rarer value. Returns nothing if most remain more like a Gaussian.
///
/// E[s^4] - E[s^3]^2 is 3 for a standard Gaussian, and has its least value, 1, just for two-valued variables
/// (Pearson's inequality). So this contrast, unlike skewness or kurtosis alone, finds a binary source however
/// often it is on. It is lowered by the symmetric FastICA iteration (Hyvarinen 1999), on a sample of rows.
std::optional<Matrix<float>> binary_components(ConstView white, Index seed);

}  // namespace ilsvm
