#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// The places i, in increasing order, at which the mean of the answers changes between rows i - 1 and i by
/// clearly more than chance, as a regression tree on one column finds them. `values` are in increasing order,
/// and `answers` has a row for each.
std::vector<Index> telling_cuts(std::span<const float> values, ConstView answers, Index most);

}  // namespace ilsvm
