#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ilsvm {

/// A convex regulariser l(r) >= 0 of one residual r, which is how far an expectation falls short of its
/// target: 1 - margin for classes and labels, and target - prediction for regression. Every model and solver
/// takes its loss through this class, and may call it from several threads. See docs/regbayes.md.
class Loss {
 public:
  enum class Kind { margin, regression };

  virtual ~Loss() = default;

  virtual Kind kind() const = 0;
  virtual double value(double residual) const = 0;
  /// Any subgradient.
  virtual double derivative(double residual) const = 0;
  /// l*(u) = sup_r (u r - l(r)). It is asked only at 0 and between the least and the greatest derivative.
  virtual double conjugate(double dual) const = 0;

  /// The dual coordinate step: the u that maximises
  ///     (u - dual) residual - curvature (u - dual)^2 / 2 - l*(u),    curvature > 0.
  /// The default finds it from derivative() by bisection. A closed form is several times faster.
  virtual double dual_step(double dual, double residual, double curvature) const;

  /// l(r) + l*(u) - u r, which is never negative, and is zero where u is a subgradient at r.
  double gap(double dual, double residual) const {
    return value(residual) + conjugate(dual) - dual * residual;
  }
};

struct LossSettings {
  double epsilon = 0;  ///< model.epsilon, in the units of the residual
};

using LossFactory = std::function<std::shared_ptr<const Loss>(const LossSettings&)>;

/// Makes a loss available to model.loss and to finite problems. Throws InputError if the name is taken.
void register_loss(const std::string& name, LossFactory factory);

/// Throws InputError, listing the known names, for any other.
std::shared_ptr<const Loss> make_loss(const std::string& name, const LossSettings& settings = {});

/// The built-in and registered names, in alphabetical order.
std::vector<std::string> loss_names();

}  // namespace ilsvm
