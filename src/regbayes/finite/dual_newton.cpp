#include "regbayes/finite/dual_newton.hpp"

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "regbayes/finite/quadratic_model.hpp"

namespace ilsvm {
namespace {

constexpr int kMostNewtonSteps = 1000;
constexpr int kMostHalvings = 50;
constexpr double kWantedError = 1e-13;
constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();

class DualNewton {
 public:
  DualNewton(const Tilt& tilt, std::span<const Penalty> penalties) : tilt_(tilt), penalties_(penalties) {}

  DualSolution run() {
    DualSolution now = assess(std::vector<double>(size()));
    int steps = 0;
    for (; steps < kMostNewtonSteps && error(now) > kWantedError; ++steps) {
      std::optional<DualSolution> next = search(now, model_optimum(now.point));
      if (!next) break;
      const bool is_slow = next->violation > now.violation / 2;
      now = std::move(*next);
      if (is_slow) now.conflict = conflict(now.point.w);
      if (!now.conflict.empty()) break;
    }
    now.iterations = steps;
    return now;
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

  /// Halves the step until the dual rises. Near the end its rise is lost in rounding, and the error decides.
  std::optional<DualSolution> search(const DualSolution& now, std::vector<double> w) {
    const double noise = kRounding * (1 + std::abs(now.value) + reach(now.point.w));
    for (int halvings = 0; halvings < kMostHalvings; ++halvings) {
      DualSolution trial = assess(w);
      const double rise = trial.value - now.value;
      if (rise > noise || (rise >= -noise && error(trial) < 0.9 * error(now))) {
        damping_ = std::max(damping_ * (halvings == 0 ? 0.1 : std::ldexp(1.0, halvings)), 1e-30);
        return trial;
      }
      if (rise >= -noise && std::abs(predicted_rise(now, w)) <= noise) break;
      for (Index j = 0; j < size(); ++j) w[j] = (w[j] + now.point.w[j]) / 2;
    }
    return std::nullopt;
  }

  double predicted_rise(const DualSolution& now, std::span<const double> w) const {
    double rise = 0;
    for (Index j = 0; j < size(); ++j) {
      const double before = now.point.w[j];
      rise += (w[j] - before) * now.point.mean[j] -
              (penalties_[j].conjugate(w[j]) - penalties_[j].conjugate(before));
    }
    return rise;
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
