#pragma once

#include "model/learner.hpp"

namespace ilsvm {

/// Learner::defaults for MT-iLSVM and its two-stage baseline, which get the same settings.
Options multi_task_defaults(const Training& training);

}  // namespace ilsvm
