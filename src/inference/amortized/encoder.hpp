#pragma once

#include "inference/member.hpp"

namespace ilsvm {

/// The label-free posterior psi = sigmoid(A^T x + r |x| + c). The term in |x| lets one feature cover a
/// bounded region, as a radial basis function does.
class SigmoidEncoder final : public FeatureMap {
 public:
  static constexpr Index kConstant = 0;  ///< the row of `offsets` that holds c
  static constexpr Index kRadial = 1;    ///< and the one that holds r

  SigmoidEncoder(Matrix<float> weights, Matrix<float> offsets)
      : weights(std::move(weights)), offsets(std::move(offsets)) {}

  /// Features that each fire for rows that resemble one training row. `first` numbers the first of them.
  static SigmoidEncoder start(const Inputs& inputs, Index first, Index count, Index seed);

  Index features() const override { return weights.cols(); }
  void apply(const Inputs& inputs, Range rows, View out) const override;
  State state() const override;

  Matrix<float> weights;  ///< A: inputs by features
  Matrix<float> offsets;  ///< 2 by features
};

}  // namespace ilsvm
