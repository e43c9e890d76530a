#pragma once

#include "tuning/training.hpp"

// Tables need no trials: members of several kinds stop by their held-out rows, which also weigh the kinds.
namespace ilsvm {

/// As amortized.knots says, or else whether the data is a table of classes or amounts.
bool suits_curves(const Training& training);

/// The settings in which such a fit differs from others.
Options table_settings(const Training& training);

/// The kinds of member. Curves suit thresholds and skewed columns. Two kinds have features that are linear in
/// the inputs: a sharp one for fine boundaries that cross many columns, and a smooth one for noisy targets.
std::vector<Options> table_kinds(const Training& training);

}  // namespace ilsvm
