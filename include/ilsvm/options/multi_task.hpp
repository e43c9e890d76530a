#pragma once

#include <optional>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Settings of MT-iLSVM alone.
struct MultiTaskOptions {
  std::optional<double> noise_share;  ///< 0 is `estimated`
  std::optional<double> bias_feature;
  std::optional<double> input_scale;
  std::optional<Index> max_features;
};

}  // namespace ilsvm
