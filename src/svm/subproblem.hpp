#pragma once

#include <optional>

#include "svm/constraint_rows.hpp"
#include "svm/pacing.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// A part of the SVM problem that shares no weights with the rest. It keeps the best weights that it has
/// seen, since descent on the dual does not lower the primal at every step.
class Subproblem {
 public:
  Subproblem(const Margin& margin, Scope scope, ConstraintRows* constraints);

  /// Builds the weights for these features from the duals. The designs must outlive the solve.
  void start(const Design& design, const Design& probes, const SvmSettings& settings);
  /// Writes the weights that review() should see: the last solve's at first, and then the present ones.
  void propose(Classifier& classifier);
  /// Takes the scores of the proposed weights, and updates the objectives.
  void review(ConstView scores);
  /// Chooses the active rows by the same scores, and runs passes over them until their gap is under `aim` or
  /// the work equals `passes` over every row. Returns the number of scores computed.
  Index descend(ConstView scores, double aim, double passes, Random& random);

  double weight_term() const { return weight_term_; }
  double margin_term() const { return margin_term_; }
  double primal() const { return weight_term_ + margin_term_; }
  double dual() const { return dual_; }
  double gap() const { return primal() - dual_; }
  /// The number of scores in one full pass.
  Index size() const { return coordinates_->duals().size(); }

  void write_best(Classifier& classifier) const { write(best_, classifier); }
  /// Writes its entries of a, rows by outputs.
  void write_duals(View duals) const;
  /// For when the weights no longer belong to the features' columns.
  void forget_weights() { best_ = {}; }

  State state() const;
  void restore(const State& state);

 private:
  /// What the next review() will see.
  enum class Proposal { last_solve, new_weights, solved_active_rows, nothing_new };

  const Matrix<double>& proposed() const { return constraints_ != nullptr ? feasible_ : unconstrained(); }
  const Matrix<double>& unconstrained() const {
    return proposal_ == Proposal::last_solve ? best_ : weights_->mean();
  }
  void write(const Matrix<double>& vectors, Classifier& classifier) const;
  void add_duals_to_weights();
  Tally tally(ConstView scores) const;

  std::unique_ptr<Coordinates> coordinates_;
  ConstraintRows* constraints_;  ///< null for none
  Matrix<double> best_;
  Pacing pacing_;

  // For one solve.
  const Design* design_ = nullptr;
  double C_ = 0;
  Weights::Shape shape_;
  std::optional<Weights> weights_;
  Proposal proposal_ = Proposal::new_weights;
  Matrix<double> feasible_;  ///< the proposal, moved to meet the hard constraints
  double constraint_cost_ = 0;
  double slack_ = 0;
  double weight_term_ = 0;
  double margin_term_ = 0;
  double dual_ = 0;
};

/// The problem's independent parts. Constraints tie them into one.
std::vector<Subproblem> subproblems(const Margin& margin, const SvmSettings& settings,
                                    ConstraintRows& constraints);

}  // namespace ilsvm
