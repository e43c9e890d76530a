#pragma once

#include <cstdint>
#include <span>

#include "inference/amortized/adam.hpp"

namespace ilsvm {

struct HeadShape {
  Index outputs = 0;
  Index tasks = 0;
  /// The prior variance of the common weights, which without tasks are all the weights.
  float common_variance = 1;
};

/// The classifier's weights mu on some of the features: `outputs` rows of each task's own, then the common
/// ones.
class Head {
 public:
  Head(HeadShape shape, Index features);

  Index outputs() const { return shape_.outputs; }

  /// out = the scores' part from these features. `task` has an entry for each row, or is empty.
  void score(ConstView features, std::span<const std::int32_t> task, View out) const;
  /// out = the slopes in the features, given those in the scores.
  void pull_back(ConstView score_slopes, std::span<const std::int32_t> task, View out) const;
  /// The gradient of the loss, plus `prior_weight` times that of prior_term().
  ConstView gradient(ConstView features, ConstView score_slopes, std::span<const std::int32_t> task,
                     float prior_weight);

  /// |mu|^2 / 2, with each part divided by its prior variance.
  double prior_term() const;
  /// Writes each task's whole weights, laid out as Classifier::weights.
  void write(View out) const;

  Parameter weights;

 private:
  Range common_rows() const { return {shape_.tasks * shape_.outputs, (shape_.tasks + 1) * shape_.outputs}; }

  HeadShape shape_;
  Matrix<float> gradient_;
};

}  // namespace ilsvm
