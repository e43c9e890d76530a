#include "regbayes/finite/dual_newton.hpp"

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "regbayes/quadratic_model.hpp"

namespace ilsvm {
namespace {

constexpr int kMostNewtonSteps = 1000;
constexpr int kMostHalvings = 50;
constexpr int kPatience = 4;
constexpr double kWantedError = 1e-13;
constexpr double kAcceptedError = 1e-8;
constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();

class DualNewton {
 public:
  DualNewton(const Tilt& tilt, std::span<const Penalty> penalties) : tilt_(tilt), penalties_(penalties) {}

  /// Near the end the dual's rise is lost in rounding, and steps go on only while they lower the error.
  DualSolution run() {
    DualSolution now = assess(std::vector<double>(size()));
    DualSolution best = now;
    for (int step = 1, idle = 0; step <= kMostNewtonSteps && idle < kPatience && error(best) > kWantedError;
         ++step) {
      std::optional<DualSolution> next = search(now, model_optimum(now.point));
      if (!next) break;
      next->iterations = step;
      if (next->violation > now.violation / 2) next->conflict = conflict(next->point.w);
      if (!next->conflict.empty()) return std::move(*next);
      const bool is_better = next->value > now.value + rounding(now) || error(*next) < 0.9 * error(best);
      now = std::move(*next);
      idle = is_better ? 0 : idle + 1;
      if (is_better) best = now;
    }
    best.converged = best.gap <= kAcceptedError && best.violation <= kAcceptedError;
    return best;
  }

 private:
  Index size() const { return tilt_.size(); }
  static double error(const DualSolution& solution) { return solution.gap + solution.violation; }

  DualSolution assess(std::vector<double> w) const {
    DualSolution solution{.point = tilt_.at(std::move(w))};
    solution.value = -solution.point.log_normaliser;
    for (Index j = 0; j < size(); ++j) {
      const Penalty& penalty = penalties_[j];
      const double dual = solution.point.w[j];
      const double residual = solution.point.mean[j];
      solution.value -= penalty.conjugate(dual);
      solution.gap += penalty.cost(residual) + penalty.conjugate(dual) - dual * residual;
      solution.violation = std::max(solution.violation, penalty.violation(residual));
    }
    solution.gap = std::abs(solution.gap);
    return solution;
  }

  /// Damping gives the model an optimum where the covariance is singular, as when q sits on one model.
  std::vector<double> model_optimum(const Tilt::Point& point) const {
    Matrix<double> hessian = tilt_.covariance(point);
    for (Index j = 0; j < size(); ++j) hessian(j, j) += damping_ * penalties_[j].scale * penalties_[j].scale;
    return maximise_quadratic_model(point.w, point.mean, hessian, penalties_);
  }

  /// Halves the step until the dual does not fall.
  std::optional<DualSolution> search(const DualSolution& now, std::vector<double> w) {
    for (int halvings = 0; halvings < kMostHalvings; ++halvings) {
      DualSolution trial = assess(w);
      if (trial.value >= now.value - rounding(now)) {
        damping_ = std::max(damping_ * (halvings == 0 ? 0.1 : std::ldexp(1.0, halvings)), 1e-30);
        return trial;
      }
      for (Index j = 0; j < size(); ++j) w[j] = (w[j] + now.point.w[j]) / 2;
    }
    return std::nullopt;
  }

  /// How far rounding may have moved the dual's value.
  double rounding(const DualSolution& solution) const {
    return kRounding * (1 + std::abs(solution.value) + reach(solution.point.w));
  }

  /// A bound on |w . r|.
  double reach(std::span<const double> w) const {
    double sum = 0;
    for (Index j = 0; j < size(); ++j) sum += std::abs(w[j]) * penalties_[j].scale;
    return sum;
  }

  /// If the hard constraints' duals make w . r positive for every model, no q has w . E[r] <= 0 (Farkas).
  /// Returns the constraints of such a proof, less those that it can do without.
  std::vector<Index> conflict(std::vector<double> w) const {
    for (Index j = 0; j < size(); ++j) w[j] = penalties_[j].loss == nullptr ? w[j] : 0;
    const auto proves = [&] { return tilt_.least_product(w) > 1e-12 * reach(w); };
    std::vector<Index> needed;
    if (!proves()) return needed;
    for (Index j = 0; j < size(); ++j) {
      const double dual = std::exchange(w[j], 0);
      if (dual == 0 || proves()) continue;
      w[j] = dual;
      needed.push_back(j);
    }
    return needed;
  }

  const Tilt& tilt_;
  std::span<const Penalty> penalties_;
  double damping_ = 1e-3;
};

}  // namespace

DualSolution maximise_dual(const Tilt& tilt, std::span<const Penalty> penalties) {
  return DualNewton(tilt, penalties).run();
}

}  // namespace ilsvm
