#pragma once

#include "ilsvm/dataset.hpp"
#include "ilsvm/options/constraints.hpp"
#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// Throws InfeasibleError where hard constraints on one statistic contradict each other. `knowledge` is
/// `all`, posed on the data.
void refuse_contradictions(const Knowledge& knowledge, const Dataset& data,
                           std::span<const ConstraintOptions> all);

}  // namespace ilsvm
