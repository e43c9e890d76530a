#pragma once

#include "ilsvm/state.hpp"
#include "numeric/random.hpp"
#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// The constraints' part in each minibatch step, by the method of multipliers. A step draws rows for each
/// constraint, and descends on  sum_j f_j r_j  with the force  f_j = w_j + rho_j r_j,  held to where the dual
/// may lie. The dual w_j then moves a little of that way. Forces follow the counted statistic, and weights
/// the smoothed.
class ConstraintSteps {
 public:
  struct Settings {
    Index batch = 0;      ///< the rows for a step, among all constraints
    double scale = 1;     ///< F over the step's objective
    double rows = 1;      ///< over how many rows the step's objective is a mean
    bool taught = false;  ///< see Knowledge::taught_rows()
    Index seed = 0;
    bool with_scores = true;  ///< if not, only the constraints on the features alone take part
  };

  ConstraintSteps(const Knowledge& knowledge, Settings settings);

  bool empty() const { return parts_.empty(); }
  bool reads_features() const { return knowledge_.reads_features(); }
  const Knowledge& knowledge() const { return knowledge_; }

  /// The rows of this step. While no constraint pulls, most steps have none.
  std::span<const Index> draw(Index step, Random& random);
  /// How many of those, from the first, should get the noise that labelled rows get.
  Index noisy_rows() const;
  /// From the outputs and features of those rows, steps the duals and writes the slopes, times `weight`.
  void pull(ConstView outputs, ConstView features, float weight, View output_slopes, View feature_slopes);

  /// For each side, in the units of F.
  const std::vector<double>& duals() const { return duals_; }
  /// What the soft constraints cost, by the recent steps.
  double cost() const;
  /// For each side: the slope of the step's objective in its residual, or 0 where steps see too little of it.
  std::vector<double> prices() const;

  State state() const;
  void restore(const State& state);

 private:
  struct Part {
    const Condition* condition;
    std::vector<Index> groups;              ///< those with items, in random order
    std::vector<std::vector<Index>> sides;  ///< by group: those that have a cell of it
    Index items_of_group = 0;               ///< in a step, at most
    Index groups_in_step = 0;
    bool teaches = false;  ///< then the force is rho times the smoothed residual, and no dual builds up
    std::vector<Item> shuffled = {};  ///< the condition's items, in random order within each group
    Index first_seen = 0;             ///< in seen_
    // This step's draw.
    std::vector<Index> drawn = {};
    std::vector<Item> items = {};
    std::vector<Index> starts = {};
  };

  Part part_for(const Condition& condition, Index batch) const;
  double stiffness(const Part& part, const Side& side) const;
  void estimate(const Part& part, const Matrix<double>& values);
  /// The slope of the step's objective in each item's values.
  Matrix<double> forces(const Part& part, float weight);

  const Knowledge& knowledge_;
  Settings settings_;
  std::vector<Part> parts_;
  std::vector<Index> rows_;
  bool pulls_ = true;
  std::vector<double> duals_;
  std::vector<double> cells_;  ///< a running mean of each, or NaN
  std::vector<double> seen_;   ///< for each group of each part: the items behind that mean
};

}  // namespace ilsvm
