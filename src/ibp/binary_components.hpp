#pragma once

#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

struct Whitened {
  Matrix<float> columns;          ///< orthogonal, each with a mean square of 1
  std::vector<double> variances;  ///< the mean square along each before scaling, largest first
};

/// The principal components of some columns, without those that only rounding has left.
Whitened whiten(const Matrix<float>& columns);

/// Rotates white, centred columns so that each comes as close as it can to taking only two values.
/// Every standardised variable has E[s^4] - E[s^3]^2 >= 1, and only two-valued ones reach 1 (Pearson). So
/// this contrast, unlike skewness or kurtosis alone, finds a binary source however often it is on. It is
/// lowered by the symmetric FastICA iteration (Hyvarinen 1999), on a sample of rows.
Matrix<float> binary_components(ConstView white, Index seed);

/// Turns each standardised column into the soft indicator of its rarer value.
void to_indicators(View columns);

}  // namespace ilsvm
