#pragma once

#include <algorithm>
#include <cmath>

#include "ilsvm/loss.hpp"

namespace ilsvm {

/// l(r) = max(0, |r| - epsilon), and l*(u) = epsilon |u| on [-1, 1].
class EpsilonInsensitive final : public Loss {
 public:
  explicit EpsilonInsensitive(const LossSettings& settings) : epsilon_(settings.epsilon) {}

  Kind kind() const override { return Kind::regression; }
  double value(double residual) const override { return std::max(std::abs(residual) - epsilon_, 0.0); }
  double derivative(double residual) const override {
    return std::abs(residual) > epsilon_ ? std::copysign(1.0, residual) : 0;
  }
  double conjugate(double dual) const override { return epsilon_ * std::abs(dual); }
  double dual_step(double dual, double residual, double curvature) const override {
    const double pull = curvature * dual + residual;
    return std::copysign(std::min(value(pull) / curvature, 1.0), pull);
  }

 private:
  double epsilon_;
};

}  // namespace ilsvm
