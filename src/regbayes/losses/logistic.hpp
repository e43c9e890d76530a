#pragma once

#include <algorithm>
#include <cmath>

#include "ilsvm/loss.hpp"

namespace ilsvm {

/// l(r) = log(1 + exp(-margin)) with margin = 1 - r, and l*(u) = u + u log u + (1 - u) log(1 - u) on [0, 1].
class Logistic final : public Loss {
 public:
  Kind kind() const override { return Kind::margin; }
  double value(double residual) const override {
    return std::max(residual - 1, 0.0) + std::log1p(std::exp(-std::abs(residual - 1)));
  }
  double derivative(double residual) const override { return sigmoid(residual - 1); }
  double conjugate(double dual) const override { return dual + x_log_x(dual) + x_log_x(1 - dual); }

  /// The logit z of the answer solves z + curvature sigmoid(z) = pull.
  double dual_step(double dual, double residual, double curvature) const override {
    const double pull = residual - 1 + curvature * dual;
    if (pull <= curvature / 2) return lower_root(pull, curvature, residual - 1);
    return 1 - lower_root(curvature - pull, curvature, 1 - residual);
  }

 private:
  static double sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }
  static double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

  /// sigmoid(z) at a root z <= 0. The equation is convex there, so Newton's method converges from any start.
  static double lower_root(double pull, double curvature, double start) {
    constexpr int kMostSteps = 100;
    double logit = std::min(start, 0.0);
    double root = 0;
    for (int i = 0; i < kMostSteps; ++i) {
      root = sigmoid(logit);
      const double slope = root * (1 - root);
      const double step = std::min((pull - logit - curvature * root) / (1 + curvature * slope), -logit);
      if (std::abs(step) < 1e-5) return root + slope * step;
      logit += step;
    }
    return root;
  }
};

}  // namespace ilsvm
