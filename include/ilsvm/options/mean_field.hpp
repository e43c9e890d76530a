#pragma once

#include <optional>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

enum class Noise { tied, per_row };

/// Settings of truncated mean field. MT-iLSVM reads the first four.
struct MeanFieldOptions {
  std::optional<Index> inner_iterations;
  std::optional<double> inner_tolerance;
  std::optional<double> noise_variance;
  std::optional<double> weight_variance;
  std::optional<Index> max_truncation;
  double search_effort = 1;
  Noise noise = Noise::tied;
  bool offset = true;
  bool refit = true;
};

}  // namespace ilsvm
