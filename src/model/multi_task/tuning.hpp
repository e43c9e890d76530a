#pragma once

#include "model/learner.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

struct TaskSvmChoice {
  SvmSettings settings;
  bool append_inputs = false;
  double input_scale = 1;
  /// For regression: see HeldOutOutputs::efficient_epsilon.
  std::optional<double> epsilon = {};
};

/// Chooses on held-out training rows whether the inputs are appended to the `latent` features, then C and the
/// common variance.
TaskSvmChoice choose_task_svms(ConstView latent, const Training& training);

}  // namespace ilsvm
