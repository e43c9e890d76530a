#pragma once

#include <vector>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// The measure of all trials, as each row's share: their mean is the measure, and their scatter its noise.
/// - Classes: the accuracy of answers drawn from a sharp softmax, which is steadier than the count of right
/// ones.
/// - Labels: the mean of micro-F1 and accuracy. F1 alone is flat over a range in which false alarms rise.
/// - Standardised targets: one less the mean squared error.
/// Without `smooth`, classes get the plain accuracy.
std::vector<double> row_merits(const Targets& truth, const Matrix<float>& scores, bool smooth = true);

/// From this measure on, most rows have one class that is likelier than all the others together. Only then is
/// the Crammer-Singer loss safe: otherwise it prefers equal scores.
inline constexpr double kClearClasses = 0.75;

}  // namespace ilsvm
