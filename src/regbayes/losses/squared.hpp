#pragma once

#include "ilsvm/loss.hpp"

namespace ilsvm {

/// l(r) = r^2, and l*(u) = u^2 / 4.
class Squared final : public Loss {
 public:
  Kind kind() const override { return Kind::regression; }
  double value(double residual) const override { return residual * residual; }
  double derivative(double residual) const override { return 2 * residual; }
  double conjugate(double dual) const override { return dual * dual / 4; }
  double dual_step(double dual, double residual, double curvature) const override {
    return dual + (residual - dual / 2) / (curvature + 0.5);
  }
};

}  // namespace ilsvm
