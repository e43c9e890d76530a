#pragma once

#include "model/learner.hpp"

namespace ilsvm {

/// Learner::defaults for the amortized method: size rules, then short pilot fits for the regularisation.
Options amortized_defaults(const Training& training);

}  // namespace ilsvm
