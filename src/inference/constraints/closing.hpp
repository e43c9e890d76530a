#pragma once

#include "inference/member.hpp"
#include "tuning/training.hpp"

namespace ilsvm {

/// Minibatch steps only hover near a bound, and a mean of members may miss one that each of them meets. This
/// moves the classifiers as little as it takes for their mean to meet the constraints on the scores at every
/// training row, by Newton steps on the duals. `duals` are those that the fit found, one for each side. If
/// `exact` they are trusted, and nothing moves unless a hard constraint is missed.
///
/// Returns whether anything moved. Where the bounds cannot be met, it ends as near as it came at a modest
/// cost.
bool close_constraints(const Training& training, std::span<Member> members, std::vector<double>& duals,
                       bool exact);

}  // namespace ilsvm
