#pragma once

#include <algorithm>

#include "ilsvm/loss.hpp"

namespace ilsvm {

/// l(r) = max(0, r), and l*(u) = 0 on [0, 1].
class Hinge final : public Loss {
 public:
  Kind kind() const override { return Kind::margin; }
  double value(double residual) const override { return std::max(residual, 0.0); }
  double derivative(double residual) const override { return residual > 0 ? 1 : 0; }
  double conjugate(double /*dual*/) const override { return 0; }
  double dual_step(double dual, double residual, double curvature) const override {
    return std::min(std::max(dual + residual / curvature, 0.0), 1.0);
  }
};

}  // namespace ilsvm
