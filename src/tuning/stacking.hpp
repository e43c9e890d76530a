#pragma once

#include <vector>

#include "regbayes/margin.hpp"

namespace ilsvm {

/// The mean loss of held-out scores. For classes and labels it is that of their best multiple, since
/// calibration will set their size anyway.
double tempered_loss(const Margin& margin, const Matrix<float>& scores);

/// The weights of a mean of several fits' out-of-fold scores, for the least such loss. Rows with NaN are left
/// out. The fewer remain, the nearer the weights are to equal. Small ones become 0.
std::vector<double> stacking_weights(const Margin& margin, std::span<const Matrix<float>> scores);

}  // namespace ilsvm
