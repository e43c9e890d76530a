#pragma once

#include <string>
#include <vector>

#include "data/inputs.hpp"
#include "ilsvm/statistic.hpp"
#include "regbayes/penalty.hpp"
#include "regbayes/scores.hpp"

// The constraints of a fit, in terms of its rows. U(q) gains a Penalty for each Side. See
// docs/constraints.md.
namespace ilsvm {

/// A row, or a pair of rows, at which a statistic is taken.
struct Item {
  Index row = 0;
  Index partner = -1;
  double weight = 1;
};

/// One constraint. Each of its groups has a cell for each of the statistic's values: their weighted mean over
/// the group's items, times the group's factor.
struct Condition {
  std::string name;
  std::shared_ptr<const Statistic> statistic;
  Statistic::Traits traits;
  std::vector<Index> columns = {};  ///< StatisticSettings::columns
  double unit = 1;                  ///< a typical size of the statistic's variation

  std::vector<Item> items = {};  ///< group by group
  std::vector<Index> starts{0};  ///< of each group among the items, and their end
  /// For a slope, each item is a group, and these are 1 over their steps. Otherwise empty, for all 1.
  std::vector<double> factors = {};
  std::vector<double> lengths =
      {};           ///< likewise: over how much of the input a score typically changes by `unit`
  Index shown = 0;  ///< the first so many groups are at the user's own rows
  std::vector<std::string> group_names = {};

  /// It gives the scores' statistic in so many groups that it serves as labels do. Forcing each value would
  /// only learn the groups by heart, so the amortized method takes it as a squared penalty.
  bool teaches = false;
  std::shared_ptr<const Loss> loss = nullptr;
  double C = 1;  ///< for each side
  Range cells = {};
  Range sides = {};

  bool hard() const { return loss == nullptr; }
  bool everywhere() const { return !factors.empty(); }
  /// Whether the SVM subproblem can take it.
  bool linear_in_scores() const { return traits.linear && !traits.features; }
  Index width() const { return traits.per_column ? std::ssize(columns) : 1; }
  Index groups() const { return std::ssize(starts) - 1; }
  Index group_of(Index cell) const { return (cell - cells.begin) / width(); }
  std::span<const Item> group(Index g) const {
    return std::span(items).subspan(starts[g], starts[g + 1] - starts[g]);
  }
  double factor(Index g) const { return everywhere() ? factors[g] : 1; }
  double unit_of(Index g) const { return everywhere() ? unit / lengths[g] : unit; }
};

/// One residual: sign * (target - t), where t is a cell or the difference of two.
struct Side {
  Index condition = 0;
  Index cell = 0;
  Index other = -1;
  double sign = 1;
  double target = 0;
  bool is_equality = false;  ///< for a hard one: the residual may not be negative either
  double tolerance = 0;
  double unit = 1;  ///< a typical size of its residual

  double value(std::span<const double> cells) const { return cells[cell] - (other < 0 ? 0 : cells[other]); }
  /// A cell without rows is NaN, and asks for nothing.
  double residual(std::span<const double> cells) const {
    return std::isnan(value(cells)) ? 0 : sign * (target - value(cells));
  }
  double miss(double residual) const { return is_equality ? std::abs(residual) : std::max(residual, 0.0); }
  bool met(double residual) const { return miss(residual) <= tolerance; }
};

/// What the model says of some rows. Parts that no statistic reads may be empty.
struct Outputs {
  MatrixView<const double> scores = {};  ///< as Model::scores
  ConstView features = {};
};

struct Knowledge {
  std::vector<Condition> conditions;
  std::vector<Side> sides;
  /// Rows that were made for slopes. Their numbers follow those of the training rows.
  Inputs probes;
  Targets targets;  ///< of the training rows and the probes, in the user's units
  TargetUnits units;

  static const Knowledge& none();

  bool empty() const { return conditions.empty(); }
  bool reads_scores() const;
  bool reads_features() const;
  Index training_rows() const { return targets.rows() - probes.rows(); }
  Index cell_count() const { return empty() ? 0 : conditions.back().cells.end; }
  const Condition& condition_of(Index side) const { return conditions[sides[side].condition]; }
  Penalty penalty(Index side) const;
  Matrix<double> scores(ConstView outputs) const {
    return spread_scores(targets.problem, targets.classes, outputs, units);
  }

  /// The unlabelled rows whose groups' known values are what the model mainly has to learn from, since those
  /// outnumber the labels. Otherwise 0.
  Index taught_rows() const;

  /// Every cell, from the outputs of every row. Those that need a part that `outputs` lacks are NaN.
  std::vector<double> cells(const Outputs& outputs) const;

  /// sum_j sign_j w_j for each cell, less that for the sides that subtract it.
  std::vector<double> duals_on_cells(std::span<const double> duals) const;

  /// The training rows that some item needs, in order.
  std::vector<Index> used_rows() const;
  /// For a fit to some of the training rows. The sides stay as they are.
  Knowledge select(std::span<const Index> rows) const;
  /// With no items in the conditions that `dropped` picks.
  Knowledge without(bool (*dropped)(const Condition&)) const;
  /// With about `most` evenly spaced items in each condition, and without the slopes' items or probes.
  Knowledge thinned(Index most) const;
  /// For a fit whose objective is `factor` times as large.
  Knowledge scaled(double factor) const;
};

/// How the error for a contradiction begins.
inline constexpr std::string_view kAnyModel = "the bounds are contradictory: no model can";

/// Throws InfeasibleError for the constraints of these sides. `what` is such as "no classifier can".
[[noreturn]] void refuse_unmet(const Knowledge& knowledge, std::span<const Index> sides,
                               std::string_view what);

}  // namespace ilsvm
