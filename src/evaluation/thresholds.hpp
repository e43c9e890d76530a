#pragma once

#include <vector>

#include "ilsvm/options.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// What to add to each column of scores so that the answers have the best F1 of the given kind. `scores` are
/// out-of-fold, laid out as Model::scores; rows whose scores are NaN are left out.
///
/// Labels share one offset for micro-F1, and each has its own for macro-F1. Classes get one each for
/// macro-F1, and none for micro-F1, which is their accuracy, unless there are just two.
std::vector<double> tune_offsets(const Targets& truth, const Matrix<double>& scores, Thresholds goal);

}  // namespace ilsvm
