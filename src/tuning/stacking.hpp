#pragma once

#include <vector>

#include "regbayes/margin.hpp"

namespace ilsvm {

struct Judges {
  std::vector<Index> rows;
  Margin margin;  ///< of those rows, weighted to stand for all
};

/// A sample of about `most` of the labelled `rows`, with more of any class that would have few.
Judges choose_judges(const Margin& margin, std::span<const Index> rows, Index most, Index seed);

/// The mean loss of held-out scores. For classes and labels it is that of their best multiple, since
/// calibration will set their size anyway.
double tempered_loss(const Margin& margin, const Matrix<float>& scores);

/// The weights of a mean of several fits' out-of-fold scores, for the least such loss. Rows with NaN are left
/// out. The less they show, the nearer the weights are to equal. Small ones become 0.
std::vector<double> stacking_weights(const Margin& margin, std::span<const Matrix<float>> scores);

}  // namespace ilsvm
