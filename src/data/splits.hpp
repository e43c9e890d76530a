#pragma once

#include <vector>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Row numbers, each list in increasing order.
struct Split {
  std::vector<Index> kept;
  std::vector<Index> held_out;
};

// Splits are seeded, and stratified by task and by class, labels or target value. Unlabelled rows are
// always kept, and so is the only row of a class. The labelled rows of a Targets::group stay on one side, and
// rows outside the groups fall where they would without any.

Split hold_out(const Targets& targets, double share, Index seed);
std::vector<Split> folds(const Targets& targets, Index count, Index seed);
/// hold_out() without regard to groups, for thinning rows and not for testing on them.
Split thin_rows(const Targets& targets, double share, Index seed);
/// The labelled rows, or about `most` of them.
std::vector<Index> labelled_sample(const Targets& targets, Index most, Index seed);

}  // namespace ilsvm
