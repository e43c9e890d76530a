#pragma once

#include <string>

#include "ilsvm/options/constraints.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Such as "gap at most 0.02", or "equal to the values in shares.csv".
std::string bound_words(const ConstraintOptions& constraint);

/// Whether groups or classes have bounds of their own, so that no one value shows how they stand.
bool has_many_limits(const ConstraintOptions& constraint);

/// The statistic, the rows that count, the bound and any loss, as sentences.
std::string constraint_words(const ConstraintOptions& constraint, Problem problem);

}  // namespace ilsvm
