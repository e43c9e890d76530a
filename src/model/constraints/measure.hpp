#pragma once

#include "model/constraints/posing.hpp"

namespace ilsvm {

/// How the fitted model stands to the constraints, with a warning for each hard one that it misses. `duals`
/// has one for each side.
std::vector<ConstraintOutcome> constraint_outcomes(const Model& model, const Rows& training,
                                                   const Posed& posed, std::span<const double> duals,
                                                   const MessageSink& warn);

}  // namespace ilsvm
