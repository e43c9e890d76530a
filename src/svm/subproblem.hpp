#pragma once

#include <optional>

#include "svm/coordinates.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// A part of the SVM problem that shares no weights with the rest. It keeps the best weights that it has
/// seen, since descent on the dual does not lower the primal at every step.
class Subproblem {
 public:
  Subproblem(const Margin& margin, Scope scope);

  /// Builds the weights for these features from the duals. `design` must outlive the solve.
  void start(const Design& design, const SvmSettings& settings);
  /// Writes the weights that review() should see: the last solve's at first, and then the present ones.
  void propose(Classifier& classifier) const;
  /// Takes the scores of the proposed weights; updates the objectives and the active set.
  void review(ConstView scores);
  /// Runs passes until the active rows' gap is under `gap`, or `passes` times every score is computed.
  /// Returns the number of scores computed.
  Index descend(double gap, double passes, Random& random);

  double weight_term() const { return weight_term_; }
  double margin_term() const { return margin_term_; }
  double primal() const { return weight_term_ + margin_term_; }
  double dual() const { return dual_; }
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
  const Matrix<double>& proposal() const { return reviewing_last_ ? best_ : weights_->values(); }
  void write(const Matrix<double>& vectors, Classifier& classifier) const;
  void add_duals_to_weights();

  std::unique_ptr<Coordinates> coordinates_;
  Matrix<double> best_;
  double gain_ = 1;

  // For one solve.
  const Design* design_ = nullptr;
  double C_ = 0;
  Weights::Shape shape_;
  std::optional<Weights> weights_;
  bool reviewing_last_ = false;
  double slack_ = 0;
  double weight_term_ = 0;
  double margin_term_ = 0;
  double dual_ = 0;
};

/// The problem's independent parts.
std::vector<Subproblem> subproblems(const Margin& margin, const SvmSettings& settings);

}  // namespace ilsvm
