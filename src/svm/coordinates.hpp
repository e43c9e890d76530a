#pragma once

#include <memory>
#include <span>
#include <vector>

#include "numeric/random.hpp"
#include "regbayes/margin.hpp"
#include "svm/weights.hpp"

namespace ilsvm {

/// The rows and outputs whose losses make up one independent subproblem.
struct Scope {
  std::shared_ptr<const std::vector<Index>> rows;
  Range outputs;
  /// The groups of Classifier::weights that it fits.
  Range groups;
  /// Whether its outputs are tasks with one output each. Otherwise its groups are the tasks.
  bool outputs_are_tasks = false;
};

/// The terms of both objectives that are sums over rows.
struct Tally {
  double loss = 0;
  double dual = 0;
};

/// What a pass met, each row at the moment of its visit.
struct PassReport {
  Index visits = 0;      ///< scores computed
  double gap = 0;        ///< the sum of the rows' duality gaps
  double cost = 0;       ///< the sum of C times the rows' weights
  Index supports = 0;    ///< the rows left active with a nonzero dual
  double stiffness = 0;  ///< the sum of |a| |f|^2 over those
};

/// The duals of one subproblem, and coordinate steps on them. The duals are held as u = |a| / (C weight), so
/// that they stay feasible when C changes. Steps visit the active rows only (shrinking).
class Coordinates {
 public:
  Coordinates(const Margin& margin, Scope scope)
      : margin_(margin), scope_(std::move(scope)), duals_(std::ssize(*scope_.rows), scope_.outputs.size()) {}
  virtual ~Coordinates() = default;

  const Scope& scope() const { return scope_; }
  /// u: a row for each row of the scope.
  Matrix<double>& duals() { return duals_; }
  const Matrix<double>& duals() const { return duals_; }
  /// The position in Weights of a row's task and output.
  std::pair<Index, Index> place(Index row, Index output) const {
    return place_of_task(scope_.groups.size() > 1 ? margin_.targets().task[row] : 0, output);
  }
  std::pair<Index, Index> place_of_task(Index task, Index output) const {
    if (scope_.outputs_are_tasks) return {output - scope_.outputs.begin, 0};
    const Index last = scope_.groups.size() - 1;
    return {task < 0 ? last : task, output - scope_.outputs.begin};
  }

  /// a / C for the scope's i-th row.
  virtual void coefficients(Index i, std::span<double> out) const = 0;
  /// The objectives' terms, without their factor C, for some of the scope's rows.
  virtual Tally tally(ConstView scores, Range rows) const = 0;
  /// Makes active each dual that would move if its score changed by `slack`.
  virtual void activate(ConstView scores, double slack) = 0;
  /// Steps each active dual once, in random order, and drops those that are at rest by `slack`.
  virtual PassReport pass(const Design& design, Weights& weights, double C, double slack, Random& random) = 0;

 protected:
  /// Stands in for the curvature of a row of zeros. A larger curvature only shortens a step.
  static constexpr double kLeastCurvature = 1e-12;

  template <class Item>
  static void shuffle(std::vector<Item>& items, Random& random) {
    for (Index i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[random.below(i + 1)]);
  }

  /// Fetches the rows of the visits that follow the i-th from memory, and returns the first of those visits.
  template <class Item>
  static const Item& look_ahead(const Design& design, const std::vector<Item>& items, Index i) {
    constexpr Index kVisitsAhead = 5;
    const Index last = std::ssize(items) - 1;
    const Item& soon = items[std::min(i + kVisitsAhead, last)];
    design.fetch(soon.row, items[std::min(i + 2 * kVisitsAhead, last)].row);
    return soon;
  }

  const Margin& margin_;
  Scope scope_;
  Matrix<double> duals_;
};

/// For Margin::Form::separate.
std::unique_ptr<Coordinates> scalar_coordinates(const Margin& margin, Scope scope);
std::unique_ptr<Coordinates> crammer_singer_coordinates(const Margin& margin, Scope scope);
std::unique_ptr<Coordinates> weston_watkins_coordinates(const Margin& margin, Scope scope);

/// Whether a dual is a subgradient at every residual within `slack` of this one.
inline bool at_rest(const Loss& loss, double dual, double residual, double slack) {
  return loss.derivative(residual + slack) == dual && loss.derivative(residual - slack) == dual;
}

}  // namespace ilsvm
