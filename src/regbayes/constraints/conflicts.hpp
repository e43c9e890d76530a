#pragma once

#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// Which free value a condition's value of this number is, and times what: two classes have opposite scores.
std::pair<Index, double> free_column(const Knowledge& knowledge, const Condition& condition, Index value);

/// Throws InfeasibleError where these hard conditions, which have one statistic, contradict each other: no
/// choice of its value at each row would meet them. With `classes` above 0, a row's values are its shares of
/// that many classes. A contradiction is only reported with a proof, and a subtle one may go unseen.
void refuse_conflicts(const Knowledge& knowledge, std::span<const Index> conditions, Index classes);

}  // namespace ilsvm
