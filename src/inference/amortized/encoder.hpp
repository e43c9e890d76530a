#pragma once

#include "inference/amortized/table/knots.hpp"
#include "inference/member.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

/// The label-free posterior psi = sigmoid(A^T x + r |x| + c). The term in |x| lets one feature cover a
/// bounded region, as a radial basis function does. With knots it is psi = sigmoid(sum_d f_d(x_d) + c), for a
/// curve f_d in each column.
class SigmoidEncoder final : public FeatureMap {
 public:
  static constexpr Index kConstant = 0;  ///< the row of `offsets` that holds c
  static constexpr Index kRadial = 1;    ///< and the one that holds r

  SigmoidEncoder(Matrix<float> weights, Matrix<float> offsets, std::shared_ptr<const Knots> knots = {})
      : weights(std::move(weights)), offsets(std::move(offsets)), knots(std::move(knots)) {}

  /// Features that each fire for rows that resemble one training row. `first` numbers the first of them.
  static SigmoidEncoder start(const Inputs& inputs, Index first, Index count, Index seed);

  /// Likewise for these curves, each of which is near its threshold at one training row.
  static SigmoidEncoder start(const Inputs& inputs, Matrix<float> curves, std::shared_ptr<const Knots> knots,
                              Random& random);
  static SigmoidEncoder load(const State& state, Index inputs);

  Index features() const override { return weights.cols(); }
  void apply(const Inputs& inputs, Range rows, View out) const override;
  State state() const override;
  std::shared_ptr<const FeatureMap> shifted(float log_odds) const override;

  Matrix<float> weights;  ///< A, inputs by features; or the curves, slots by features
  Matrix<float> offsets;  ///< 2 by features
  std::shared_ptr<const Knots> knots;

 private:
  void look_up(const Inputs& inputs, Range rows, View out) const;
};

}  // namespace ilsvm
