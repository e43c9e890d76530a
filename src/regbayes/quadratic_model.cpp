#include "regbayes/quadratic_model.hpp"

#include <array>
#include <optional>
#include <ranges>

#include "numeric/linear_algebra.hpp"

namespace ilsvm {
namespace {

/// Coordinate steps find which duals rest on a bound or a kink. They crawl when constraints are nearly
/// collinear, as moments are, so they alternate with joint steps in the other duals.
struct QuadraticModel {
  std::vector<double> w;
  std::vector<double> slope;  ///< of the quadratic, at w
  const Matrix<double>& hessian;
  std::span<const Penalty> penalties;

  Index size() const { return hessian.rows(); }

  double coordinate_optimum(Index j, double push = 0) const {
    return penalties[j].dual_step(w[j], slope[j] + push, hessian(j, j));
  }

  void move(Index j, double to) {
    const double change = to - w[j];
    w[j] = to;
    for (Index k = 0; change != 0 && k < size(); ++k) slope[k] -= hessian(j, k) * change;
  }

  /// Returns the squared length of its steps.
  double sweep() {
    double length = 0;
    for (Index j = 0; j < size(); ++j) {
      const double to = coordinate_optimum(j);
      length += hessian(j, j) * (to - w[j]) * (to - w[j]);
      move(j, to);
    }
    return length;
  }

  /// A short distance for differences in a dual.
  double reach(Index j) const { return 1e-6 * (std::abs(w[j]) + 1 / penalties[j].scale); }

  /// How readily a dual follows its slope: 1 where its conjugate is straight, and 0 on a bound or a kink.
  double freedom(Index j) const {
    const double push = reach(j) * hessian(j, j);
    const double share = (coordinate_optimum(j, push) - coordinate_optimum(j, -push)) / (2 * reach(j));
    return share > 1 - 1e-8 ? 1 : share;
  }

  /// The model's slope in a dual whose conjugate is straight. Its coordinate step would tell this only to the
  /// rounding of the dual, which collinear constraints make large and then magnify.
  double straight_slope(Index j) const {
    const double optimum = coordinate_optimum(j);
    const Penalty& penalty = penalties[j];
    return slope[j] - (penalty.conjugate(optimum + reach(j)) - penalty.conjugate(optimum)) / reach(j);
  }

  /// Newton's step towards the point where no coordinate step moves.
  std::vector<double> joint_direction(std::span<const double> freedoms) const {
    const auto is_free = [&](Index j) { return freedoms[j] > 1e-8; };
    Matrix<double> system(size(), size());
    Matrix<double> pull(size(), 1);
    for (Index j = 0; j < size(); ++j) {
      for (Index k = 0; k < size(); ++k) system(j, k) = is_free(j) && is_free(k) ? hessian(j, k) : 0;
      system(j, j) = hessian(j, j) * (1 + 1e-14) / (is_free(j) ? freedoms[j] : 1);
      if (!is_free(j)) continue;
      pull(j, 0) = freedoms[j] == 1 ? straight_slope(j) : system(j, j) * (coordinate_optimum(j) - w[j]);
    }
    const Matrix<double> direction = solve_positive_definite(system, pull);
    return {direction.flat().begin(), direction.flat().end()};
  }

  /// Moves along a direction, within the conjugates' domains, if that raises the model.
  bool try_step(std::span<const double> direction, double length) {
    QuadraticModel trial = *this;
    for (Index j = 0; j < size(); ++j) {
      if (direction[j] != 0) trial.move(j, penalties[j].nearest_dual(w[j] + length * direction[j]));
    }
    double rise = 0;
    for (Index j = 0; j < size(); ++j) {
      rise += (trial.w[j] - w[j]) * (slope[j] + trial.slope[j]) / 2 -
              (penalties[j].conjugate(trial.w[j]) - penalties[j].conjugate(w[j]));
    }
    if (!(rise > 0)) return false;
    w = std::move(trial.w);
    slope = std::move(trial.slope);
    return true;
  }

  struct Obstacle {
    Index dual;
    double length;
  };

  /// The first bound that a whole step would pass, or 0, where a two-sided loss has its kink.
  std::optional<Obstacle> first_obstacle(std::span<const double> direction) const {
    std::optional<Obstacle> first;
    for (Index j = 0; j < size(); ++j) {
      const double aim = w[j] + direction[j];
      const double end = penalties[j].loss != nullptr && aim * w[j] < 0 ? 0 : penalties[j].nearest_dual(aim);
      if (direction[j] == 0 || std::abs(end - aim) <= 1e-14 * std::abs(aim)) continue;
      const double length = (end - w[j]) / direction[j];
      if (!first || length < first->length) first = {j, length};
    }
    return first;
  }

  /// Cutting one dual's step short spoils a direction in which collinear duals cancel. So the step goes as
  /// far as the obstacle, and the others go on without that dual. Returns false if nothing more is to be
  /// gained.
  bool joint_step() {
    constexpr int kMostObstacles = 32;
    std::vector<double> freedoms(size());
    for (Index j = 0; j < size(); ++j) freedoms[j] = freedom(j);
    for (int met = 0; met < kMostObstacles; ++met) {
      const std::vector<double> direction = joint_direction(freedoms);
      const std::optional<Obstacle> obstacle = first_obstacle(direction);
      if (try_step(direction, 1)) return obstacle || met > 0;
      if (!obstacle) return try_shorter_steps(direction) || met > 0;
      if (!try_step(direction, obstacle->length) && try_shorter_steps(direction)) return true;
      freedoms[obstacle->dual] = 0;
    }
    return true;
  }

  bool try_shorter_steps(std::span<const double> direction) {
    constexpr double kShortestStep = 1e-3;
    for (double length = 0.5; length > kShortestStep; length /= 2) {
      if (try_step(direction, length)) return true;
    }
    return false;
  }
};

}  // namespace

std::vector<double> maximise_quadratic_model(std::vector<double> w, std::vector<double> slope,
                                             const Matrix<double>& hessian,
                                             std::span<const Penalty> penalties) {
  constexpr int kMostRounds = 50;
  constexpr int kSweepsPerRound = 30;
  QuadraticModel model{std::move(w), std::move(slope), hessian, penalties};
  const double negligible = 1e-20 * model.sweep();
  for (int round = 0; round < kMostRounds; ++round) {
    // Sweeps also come to rest where their steps are lost in the duals' rounding, so a joint step follows.
    bool at_rest = false;
    for (int sweep = 0; sweep < kSweepsPerRound && !at_rest; ++sweep) at_rest = model.sweep() <= negligible;
    if (!model.joint_step() && at_rest) break;
  }
  return std::move(model.w);
}

std::vector<double> improve_quadratic_model(std::vector<double> w, std::vector<double> slope,
                                            Matrix<double> hessian, std::span<const Penalty> penalties) {
  constexpr Index kMostForJointSteps = 48;
  constexpr int kSweeps = 100;
  constexpr double kDamping = 1e-6;  // above the rounding of a Hessian that was summed in single precision
  for (Index j = 0; j < hessian.rows(); ++j) hessian(j, j) = hessian(j, j) * (1 + kDamping) + 1e-30;
  if (hessian.rows() <= kMostForJointSteps)
    return maximise_quadratic_model(std::move(w), std::move(slope), hessian, penalties);
  QuadraticModel model{std::move(w), std::move(slope), hessian, penalties};
  const double negligible = 1e-8 * model.sweep();
  for (int sweep = 0; sweep < kSweeps && model.sweep() > negligible;) ++sweep;
  return std::move(model.w);
}

std::vector<Index> working_set(std::span<const double> w, std::span<const double> urgency, Index most_new) {
  std::array<std::vector<Index>, 2> kinds;
  for (Index j = 0; j < std::ssize(w); ++j) {
    if (w[j] != 0 || urgency[j] > 0) kinds[w[j] != 0 ? 0 : 1].push_back(j);
  }
  std::vector<Index> set;
  for (std::vector<Index>& kind : kinds) {
    std::ranges::stable_sort(kind, std::greater(), [&](Index j) { return urgency[j]; });
    set.append_range(kind | std::views::take(&kind == kinds.data() ? 4 * most_new : most_new));
  }
  return set;
}

}  // namespace ilsvm
