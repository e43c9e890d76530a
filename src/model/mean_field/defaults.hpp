#pragma once

#include "model/learner.hpp"

namespace ilsvm {

/// Learner::defaults for iLSVM by mean field.
Options mean_field_defaults(const Training& training);

}  // namespace ilsvm
