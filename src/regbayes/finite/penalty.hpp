#pragma once

#include <algorithm>
#include <cmath>

#include "ilsvm/loss.hpp"

namespace ilsvm {

/// What is asked of the expectation of one residual r: C loss(E[r]), or without a loss E[r] <= 0 or E[r] = 0.
struct Penalty {
  const Loss* loss = nullptr;
  double C = 1;
  bool is_equality = false;
  double scale = 1;  ///< the largest |r|, or 1 if that is 0

  double cost(double residual) const { return loss != nullptr ? C * loss->value(residual) : 0; }
  double conjugate(double w) const { return loss != nullptr ? C * loss->conjugate(w / C) : 0; }

  double violation(double residual) const {
    if (loss != nullptr) return 0;
    return (is_equality ? std::abs(residual) : std::max(residual, 0.0)) / scale;
  }

  /// Loss::dual_step() for w = C u.
  double dual_step(double w, double residual, double curvature) const {
    if (loss != nullptr) return C * loss->dual_step(w / C, residual, C * curvature);
    return is_equality ? w + residual / curvature : std::max(w + residual / curvature, 0.0);
  }

  /// The nearest dual at which the conjugate is finite.
  double nearest_dual(double w) const {
    constexpr double kImmovable = 1e100;
    return dual_step(w, 0, kImmovable);
  }
};

}  // namespace ilsvm
