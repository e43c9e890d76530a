#include "inference/constraints/feature_bound.hpp"

#include <boost/math/tools/toms748_solve.hpp>

#include "numeric/kernels.hpp"

namespace ilsvm {
namespace {

/// In features for a row: how near to its bound a constraint that binds must end.
constexpr double kFeatureSlack = 1e-3;

}  // namespace

FeatureBound::FeatureBound(const Knowledge& knowledge, double dual_of_shift, bool rows_are_inputs)
    : knowledge_(knowledge),
      dual_of_shift_(dual_of_shift > 0 ? dual_of_shift : 1),
      rows_are_inputs_(rows_are_inputs) {
  for (Index j = 0; j < std::ssize(knowledge.sides); ++j) {
    const Condition& condition = knowledge.condition_of(j);
    if (!condition.traits.scores && knowledge.sides[j].other < 0 && (condition.hard() || dual_of_shift > 0))
      sides_.push_back(j);
  }
}

std::vector<double> FeatureBound::cells(ConstView psi) const {
  if (!rows_are_inputs_) return knowledge_.cells({.features = psi});
  const std::vector<float> usage = column_means(psi);
  return knowledge_.cells({.features = {usage.data(), knowledge_.training_rows(), psi.cols, 0}});
}

double FeatureBound::cost(ConstView psi) const {
  if (empty()) return 0;
  const std::vector<double> values = cells(psi);
  double sum = 0;
  for (const Index j : sides_) {
    const double residual = knowledge_.sides[j].residual(values);
    if (knowledge_.condition_of(j).hard() && !knowledge_.sides[j].met(residual)) return HUGE_VAL;
    sum += knowledge_.penalty(j).cost(residual);
  }
  return sum;
}

double FeatureBound::shortfall(double at, std::span<const double> cells) const {
  double up = 0;
  double down = 0;
  for (const Index j : sides_) {
    const Side& side = knowledge_.sides[j];
    const Penalty penalty = knowledge_.penalty(j);
    const double room = side.sign < 0 ? side.target - knowledge_.condition_of(j).traits.least : HUGE_VAL;
    const double inside = penalty.loss == nullptr && !side.is_equality ? std::min(kFeatureSlack, room) : 0;
    const double dual = penalty.dual_step(penalty.nearest_dual(side.sign * at * dual_of_shift_),
                                          side.residual(cells) + inside, 1 / dual_of_shift_);
    up = std::max(up, side.sign * dual / dual_of_shift_);
    down = std::min(down, side.sign * dual / dual_of_shift_);
  }
  const double change = up + down - at;
  return std::abs(change) <= kFeatureSlack * 0.99 ? 0 : change;
}

Matrix<float> FeatureBound::settle(const std::function<Matrix<float>(float)>& features) {
  if (empty()) return features(0);
  Matrix<float> best;
  std::pair<bool, double> least{true, HUGE_VAL};  // whether it is infeasible, and its shortfall
  float found = shift;
  const auto trial = [&](double at) {
    Matrix<float> psi = features(static_cast<float>(at));
    const double change = shortfall(at, cells(psi));
    if (const std::pair merit{std::isinf(cost(psi)), std::abs(change)}; merit < least)
      std::tie(least, best, found) = std::tuple(merit, std::move(psi), static_cast<float>(at));
    return change;
  };
  constexpr double kLargestShift = 1e9;
  double near = shift;
  double at_near = trial(near);
  for (double step = std::copysign(0.25 + std::abs(near) / 8, at_near); at_near != 0; step *= 4) {
    const double far = near * (near + step) < 0 ? 0 : near + step;
    if (std::abs(far) > kLargestShift) return features(shift);
    const double at_far = trial(far);
    if (at_far * at_near < 0) {
      std::uintmax_t trials = 24;
      const auto [low, high] = std::minmax({std::pair(near, at_near), std::pair(far, at_far)});
      boost::math::tools::toms748_solve(trial, low.first, high.first, low.second, high.second,
                                        boost::math::tools::eps_tolerance<double>(20), trials);
      break;
    }
    std::tie(near, at_near) = std::pair(far, at_far);
  }
  shift = found;
  return best;
}

std::shared_ptr<const FeatureMap> FeatureBound::settle(const FeatureMap& map, const Inputs& inputs) {
  settle([&](float by) { return map.shifted(by)->apply_all(inputs); });
  return map.shifted(shift);
}

void FeatureBound::write_duals(ConstView psi, std::span<double> duals) const {
  if (shift == 0) return;
  const std::vector<double> values = cells(psi);
  const auto pressure = [&](Index j) {
    const Side& side = knowledge_.sides[j];
    const bool pushes = knowledge_.penalty(j).nearest_dual(side.sign * shift) != 0;
    return pushes ? side.sign * shift * side.residual(values) : -HUGE_VAL;
  };
  const Index j = std::ranges::max(sides_, {}, pressure);
  duals[j] = knowledge_.penalty(j).nearest_dual(knowledge_.sides[j].sign * shift * dual_of_shift_);
}

}  // namespace ilsvm
