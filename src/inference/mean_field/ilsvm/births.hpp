#pragma once

#include "inference/mean_field/ilsvm/binary_components.hpp"
#include "inference/mean_field/ilsvm/factor_model.hpp"

namespace ilsvm {

/// The leading principal components of what a model leaves unexplained, X - b - Psi Phi. From these come new
/// features: all of a fit's first ones, and later the births.
class Residual {
 public:
  /// Finds at most `count` components. The residual itself is never formed.
  Residual(const FactorModel& model, Index count, Index seed);

  /// How many components stand above the largest that noise of equal variances would give.
  Index signal_rank() const { return signal_rank_; }
  /// Values of psi for `count` new features: cuts of the signal's binary components, if it has any, then of
  /// further principal components, and, past the rank of X, cuts along random directions.
  Matrix<float> features(Index count) const;

 private:
  Whitened components_;
  Index signal_rank_ = 0;
  Index seed_;
};

}  // namespace ilsvm
