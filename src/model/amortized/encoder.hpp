#pragma once

#include <vector>

#include "model/learner.hpp"

namespace ilsvm {

/// The label-free posterior psi = sigmoid(A^T x + c).
class Encoder final : public FeatureMap {
 public:
  Encoder(Matrix<float> weights, std::vector<float> offset)
      : weights(std::move(weights)), offset(std::move(offset)) {}
  static std::shared_ptr<const FeatureMap> load(const State& state, Index inputs);

  /// Features that each fire for rows that resemble one training row. `first` numbers the first of them.
  static Encoder start(const Inputs& inputs, Index first, Index count, Index seed);

  Index features() const override { return weights.cols(); }
  void apply(const Inputs& inputs, Range rows, View out) const override;
  State state() const override;

  Matrix<float> weights;      ///< A: inputs by features
  std::vector<float> offset;  ///< c
};

}  // namespace ilsvm
