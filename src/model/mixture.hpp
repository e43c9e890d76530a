#pragma once

#include "inference/learner.hpp"

namespace ilsvm {

/// The posterior as a mixture of fits.
struct Mixture {
  std::vector<Member> members;  ///< weighted, so that the mixture's scores are the mean of theirs
  Summary summary;              ///< of the first
  /// The scores of each training row by the members that did not see it, or NaN. Empty if none were needed.
  Matrix<float> out_of_fold;
  std::vector<double> duals = {};  ///< for each side of the constraints: the mean of the members'
};

/// Fits model.members members. Where there are several, each leaves out one of five folds, and the learner's
/// kinds take turns. Where `needs_scores` and the members saw every row, further fits supply them.
Mixture fit_mixture(Learner& learner, const Training& training, bool needs_scores);

}  // namespace ilsvm
