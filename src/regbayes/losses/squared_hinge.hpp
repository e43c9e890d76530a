#pragma once

#include <algorithm>

#include "ilsvm/loss.hpp"

namespace ilsvm {

/// l(r) = max(0, r)^2, and l*(u) = u^2 / 4 for u >= 0.
class SquaredHinge final : public Loss {
 public:
  Kind kind() const override { return Kind::margin; }
  double value(double residual) const override { return std::max(residual, 0.0) * residual; }
  double derivative(double residual) const override { return 2 * std::max(residual, 0.0); }
  double conjugate(double dual) const override { return dual * dual / 4; }
  double dual_step(double dual, double residual, double curvature) const override {
    return std::max(dual + (residual - dual / 2) / (curvature + 0.5), 0.0);
  }
};

}  // namespace ilsvm
