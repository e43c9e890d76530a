#include "inference/constraints/closing.hpp"

#include <bit>
#include <map>
#include <numeric>
#include <ranges>

#include "inference/constraints/freedom.hpp"
#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"
#include "regbayes/quadratic_model.hpp"

namespace ilsvm {
namespace {

/// Beyond this many, a constraint's cells would take all the freedom that the classifiers have.
constexpr Index kMostClosedCells = 512;
constexpr int kMostClosingSteps = 40;
/// After so many steps, the first point that meets the hard constraints will do.
constexpr int kPolishingSteps = 6;

bool is_closed(const Condition& condition, bool exact) {
  if (!condition.traits.scores || condition.traits.features || (condition.teaches && !exact)) return false;
  return condition.everywhere() ? condition.hard() : condition.cells.size() <= kMostClosedCells;
}

/// How far inside each hard bound the steps aim, so that rounding and ties leave it met, and for a slope the
/// rows between its probes too. A narrow range leaves less room.
std::vector<double> insets_of(const Knowledge& knowledge) {
  std::vector<double> least(knowledge.cell_count(), -HUGE_VAL);
  std::vector<double> most(knowledge.cell_count(), HUGE_VAL);
  for (const Side& side : knowledge.sides) {
    if (side.other < 0) (side.sign > 0 ? least : most)[side.cell] = side.target;
  }
  return knowledge.sides | std::views::transform([&](const Side& side) {
           const Condition& condition = knowledge.conditions[side.condition];
           if (!condition.hard() || side.is_equality) return 0.0;
           const auto rows = static_cast<double>(condition.group(condition.group_of(side.cell)).size());
           const double wanted = condition.everywhere()    ? 0.01 * side.unit
                                 : condition.traits.counts ? std::max(0.5 / std::max(rows, 1.0), 1e-4)
                                                           : side.tolerance;
           return std::min(wanted, (side.other < 0 ? most[side.cell] - least[side.cell] : side.target) / 4);
         }) |
         std::ranges::to<std::vector>();
}

/// Maximises the dual of  min delta^T H delta / 2 + sum_j g_j(r_j(delta)) - w0 . r(delta),  whose last term
/// stands for the slope of the rest of the objective. The residuals are counted, and their slopes smoothed.
class Closing {
 public:
  Closing(const Freedom& freedom, const Knowledge& knowledge, std::span<const double> duals, bool exact)
      : freedom_(freedom),
        knowledge_(knowledge),
        exact_(exact),
        trained_(duals.begin(), duals.end()),
        insets_(insets_of(knowledge)),
        gains_(duals.size(), 1) {
    now_ = {Matrix<float>(freedom.size(), freedom.outputs().cols()), trained_};
    for (Index j = 0; j < std::ssize(duals); ++j) {
      const Condition& condition = knowledge.condition_of(j);
      if (is_closed(condition, exact_)) sides_.push_back(j);
      // Each of a slope's duals has had few steps, so it says nothing of the objective's slope.
      if (!is_closed(condition, exact_) || condition.everywhere()) now_.duals[j] = 0;
    }
    outputs_ = freedom.outputs();
    measure();
  }

  struct Point {
    Matrix<float> delta;
    std::vector<double> duals;
    std::vector<double> residuals = {};
    bool met = true;
    double miss = 0;   ///< of the hard constraints, in root mean square
    double merit = 0;  ///< that and the size of the change; lower is better
  };

  bool met() const { return now_.met; }

  Point run(const Training& training) {
    Point best = now_;
    constexpr int kPatience = 12;  // steps in which the miss does not fall
    double mark = HUGE_VAL;
    int marked = 0;
    for (int step = 0; step < kMostClosingSteps && !(now_.met && (step >= kPolishingSteps || settled()));
         ++step) {
      training.poll("meeting the constraints");
      if (std::has_single_bit(static_cast<unsigned>(step) + 1) || step % 4 == 3) forget_curved_slopes();
      advance();
      if (now_.met || (!best.met && now_.merit < best.merit)) best = now_;
      if (now_.miss < 0.9 * mark) std::tie(mark, marked) = std::pair(now_.miss, step);
      if (step - marked > kPatience) break;
    }
    for (const Condition& condition : knowledge_.conditions) restore_duals(condition, best);
    return best;
  }

 private:
  double inset(Index j) const { return insets_[j]; }

  void measure() {
    scores_ = knowledge_.scores(outputs_);
    const std::vector<double> cells = knowledge_.cells({scores_});
    const std::vector<double> last = std::exchange(now_.residuals, std::vector<double>(now_.duals.size()));
    double squares = 0;
    now_.met = true;
    for (const Index j : sides_) {
      const Side& side = knowledge_.sides[j];
      const Condition& condition = knowledge_.condition_of(j);
      const double residual = now_.residuals[j] = side.residual(cells);
      if (!condition.hard()) continue;
      now_.met &= side.met(condition.traits.counts ? residual : 2 * residual);
      squares += std::pow(side.miss(residual) / side.unit, 2) / static_cast<double>(condition.groups());
      // A count moves in jumps, so its steps shrink where they overshoot, and grow where they fall short.
      if (last.empty() || condition.traits.linear) continue;
      const bool crossed = (residual + inset(j)) * (last[j] + inset(j)) < 0;
      const bool stuck = !side.met(residual) && side.miss(residual) > side.miss(last[j]) / 2;
      gains_[j] = std::min(gains_[j] * (crossed ? 0.6 : stuck ? 1.5 : 1), 30.0);
    }
    constexpr double kCostOfChange = 0.1;
    now_.miss = std::sqrt(squares);
    now_.merit =
        now_.miss + kCostOfChange * (mat(outputs_) - mat(freedom_.outputs())).array().square().mean();
  }

  /// Whether no dual that is left holds its constraint much further inside than it has to.
  bool settled() const {
    return std::ranges::all_of(sides_, [&](Index j) {
      const Condition& condition = knowledge_.condition_of(j);
      if (!condition.hard())
        return knowledge_.penalty(j).dual_step(now_.duals[j], now_.residuals[j], 1) == now_.duals[j];
      return now_.duals[j] == 0 || condition.everywhere() || knowledge_.sides[j].is_equality ||
             now_.residuals[j] > -3 * inset(j);
    });
  }

  void forget_curved_slopes() {
    for (const Condition& condition : knowledge_.conditions) {
      if (!condition.traits.linear)
        slopes_.erase(slopes_.lower_bound(condition.cells.begin), slopes_.lower_bound(condition.cells.end));
    }
  }

  /// The gradient of a cell in delta, and H^-1 times it.
  const std::array<Matrix<float>, 2>& slope_of(const Condition& condition, Index cell) {
    const auto [place, fresh] = slopes_.try_emplace(cell);
    if (!fresh) return place->second;
    const std::span<const Item> items = condition.group(condition.group_of(cell));
    Matrix<float> gradient =
        freedom_.gradient(items, Reading(knowledge_, condition, items, {scores_}).cell_slopes(cell));
    Matrix<float> solved = freedom_.solve(gradient);
    return place->second = {std::move(gradient), std::move(solved)};
  }

  void advance() {
    std::vector<double> urgency(now_.duals.size());
    for (const Index j : sides_) {
      const Penalty penalty = knowledge_.penalty(j);
      urgency[j] =
          std::abs(penalty.dual_step(now_.duals[j], now_.residuals[j] + inset(j), 1) - now_.duals[j]) /
          penalty.scale;
    }
    const std::vector<Index> set = working_set(now_.duals, urgency, 150);
    const Index size = std::ssize(set);
    std::array both{Matrix<float>(size, now_.delta.size()), Matrix<float>(size, now_.delta.size())};
    std::vector<double> before;
    std::vector<double> aims;
    std::vector<Penalty> penalties;
    bool linear = true;
    for (Index a = 0; a < size; ++a) {
      const Index j = set[a];
      const Side& side = knowledge_.sides[j];
      const Condition& condition = knowledge_.condition_of(j);
      for (const int part : {0, 1}) {
        const auto sign = static_cast<float>(side.sign);
        add_scaled(sign, slope_of(condition, side.cell)[part].flat(), both[part].row(a));
        if (side.other >= 0)
          add_scaled(-sign, slope_of(condition, side.other)[part].flat(), both[part].row(a));
      }
      before.push_back(now_.duals[j]);
      aims.push_back(gains_[j] * (now_.residuals[j] + inset(j)));
      penalties.push_back(knowledge_.penalty(j));
      linear &= condition.traits.linear;
    }
    Matrix<double> hessian(product(both[0], transposed(both[1])).view());
    hessian = to_matrix<double>((mat(hessian) + mat(hessian).transpose()) / 2);
    mat(hessian).diagonal() *= 1 + 1e-4;
    const std::vector<double> after = improve_quadratic_model(before, aims, hessian, penalties);
    Matrix<float> delta(now_.delta.rows(), now_.delta.cols());
    for (Index a = 0; a < size; ++a)
      add_scaled(static_cast<float>(after[a] - before[a]), both[1].row(a), delta.flat());

    // A smoothed count is straight only over about its temperature.
    const Matrix<float> change = freedom_.change(delta);
    const double reach = std::sqrt(mat(change).cast<double>().array().square().mean());
    if (!std::isfinite(reach)) return;
    double share = linear ? 1 : std::min(1.0, kTemperature / reach);
    if (!linear) share = without_overshoot(share, change, set, to_vector<double>(vec(after) - vec(before)));
    mat(now_.delta) += static_cast<float>(share) * mat(delta);
    mat(outputs_) += static_cast<float>(share) * mat(change);
    for (Index a = 0; a < size; ++a) now_.duals[set[a]] += share * (after[a] - before[a]);
    measure();
  }

  /// Rows that lie together at the margin change their answers all at once. This cuts a step to where the
  /// dual function stops rising, by the counts themselves.
  double without_overshoot(double share, const Matrix<float>& change, std::span<const Index> set,
                           std::span<const double> steps) const {
    if (std::ranges::any_of(set, [&](Index j) { return !knowledge_.condition_of(j).hard(); })) return share;
    const auto rise = [&](double length) {
      const Matrix<double> scores =
          knowledge_.scores(to_matrix<float>(mat(outputs_) + static_cast<float>(length) * mat(change)));
      const std::vector<double> cells = knowledge_.cells({scores});
      double sum = 0;
      for (const auto [j, step] : std::views::zip(set, steps))
        sum += step * (knowledge_.sides[j].residual(cells) + inset(j));
      return sum;
    };
    double start = 0;
    for (const auto [j, step] : std::views::zip(set, steps)) start += step * (now_.residuals[j] + inset(j));
    constexpr int kHalvings = 10;
    const double allowed = -0.1 * std::abs(start);
    double short_of = 0;
    double past = rise(share);
    for (int i = 0; i < kHalvings && past < allowed; ++i) {
      const double middle = std::midpoint(short_of, share);
      const double there = rise(middle);
      if (there > 0) {
        short_of = middle;
      } else {
        std::tie(share, past) = std::pair(middle, there);
      }
    }
    return share;
  }

  /// Puts back what the steps left out of the duals, unless the constraint has turned out slack.
  void restore_duals(const Condition& condition, Point& point) const {
    if (is_closed(condition, exact_) && !condition.everywhere()) return;
    bool binds = !is_closed(condition, exact_);
    for (Index j = condition.sides.begin; j < condition.sides.end; ++j)
      binds |= point.residuals[j] > -4 * inset(j) || point.duals[j] != 0;
    for (Index j = condition.sides.begin; binds && j < condition.sides.end; ++j)
      point.duals[j] += trained_[j];
  }

  const Freedom& freedom_;
  const Knowledge& knowledge_;
  bool exact_;
  std::vector<double> trained_;
  std::vector<double> insets_;
  std::vector<double> gains_;
  std::vector<Index> sides_;
  Point now_;
  Matrix<float> outputs_;
  Matrix<double> scores_;
  std::map<Index, std::array<Matrix<float>, 2>> slopes_;
};

}  // namespace

bool close_constraints(const Training& training, std::span<Member> members, std::vector<double>& duals,
                       bool exact) {
  const Knowledge& all = training.knowledge;
  if (std::ranges::none_of(all.conditions, [&](const Condition& one) { return is_closed(one, exact); }))
    return false;
  // Other rows than the constraints' own say what a change costs.
  std::vector<Index> rows;
  std::ranges::set_union(all.used_rows(), Random(0, "closing sample").sample(training.inputs.rows(), 4096),
                         std::back_inserter(rows));
  const Knowledge knowledge = all.select(rows);
  const Inputs inputs = training.inputs.select(rows);
  // A squared loss has the curvature 2, and about half of the rows lie within a margin.
  const double curvature = all.targets.problem == Problem::regression ? 2 : 1;
  const Freedom freedom(members, inputs, knowledge, curvature * training.loss_scale());
  Closing closing(freedom, knowledge, duals, exact);
  if (exact && closing.met()) return false;
  Closing::Point end = closing.run(training);
  duals = std::move(end.duals);
  freedom.apply(end.delta, members);
  return !vec(end.delta.flat()).isZero(0);
}

}  // namespace ilsvm
