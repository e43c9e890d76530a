#pragma once

#include <algorithm>
#include <cmath>

#include "ilsvm/finite_posterior.hpp"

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

/// The sign of each residual, sign * (target - t), that a bound has. An equality pays a margin loss on each
/// side. `name` is for the error at a two-sided loss on an inequality.
inline std::vector<double> residual_signs(Constraint::Relation relation, const Loss* loss,
                                          const std::string& name) {
  const bool two_sided = loss != nullptr && loss->kind() == Loss::Kind::regression;
  if (relation == Constraint::Relation::equals)
    return loss == nullptr || two_sided ? std::vector{1.0} : std::vector{1.0, -1.0};
  if (two_sided)
    throw InputError(name + " is an inequality, but its loss is two-sided; use one such as hinge");
  return {relation == Constraint::Relation::at_most ? -1.0 : 1.0};
}

}  // namespace ilsvm
