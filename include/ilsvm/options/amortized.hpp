#pragma once

#include <optional>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Settings of the label-free posterior.
struct AmortizedOptions {
  std::optional<Index> batch;
  std::optional<double> rate;
  std::optional<double> jitter;

  std::optional<bool> expected_loss;
  std::optional<double> self_training;
  std::optional<bool> final_svm;
  std::optional<Index> knots = {};  ///< 0 is `none`
};

}  // namespace ilsvm
