#pragma once

#include <optional>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Settings of truncated mean field, for iLSVM and MT-iLSVM.
struct MeanFieldOptions {
  std::optional<Index> inner_iterations;
  std::optional<double> inner_tolerance;
  std::optional<double> noise_variance;
  std::optional<double> weight_variance;
};

}  // namespace ilsvm
