#pragma once

#include "model/mean_field/supervision.hpp"

namespace ilsvm {

/// The outer iterations of Algorithm 3, none of which raises F. In the two-stage model, and without labels,
/// they lower beta times the negative ELBO alone.
class Alternation {
 public:
  Alternation(const Training& training, FactorModel start);
  /// Goes on from state(). `empty` is a model of the same inputs and settings.
  Alternation(const Training& training, FactorModel empty, const State& state);

  void iterate();
  /// Solves the subproblem closely, after the last iteration. The two-stage classifier is 0 until then.
  void finish();
  Objective objective() const;
  /// The share by which the last iteration lowered F, or infinity before the first.
  double relative_gain() const { return relative_gain_; }

  const FactorModel& model() const { return model_; }
  /// Solves the subproblem closely for the given features of the training rows, which ends the fit.
  SvmSolution final_classifier(ConstView psi);

  State state() const;

 private:
  bool ends_inner_loop(Index rounds, double gain) const;
  void update_without_labels();
  double update_with_labels();
  void tidy_features();
  void search_step(double promised, double enough);
  bool accept_if_lower(FactorModel trial, std::span<const Index> columns, const SvmStop& stop);
  SvmStop stop_within(double error) const;
  double lowered() const;
  double scale() const;

  const Training& training_;
  bool joint_;
  FactorModel model_;
  Supervision supervision_;
  double relative_gain_ = std::numeric_limits<double>::infinity();
};

}  // namespace ilsvm
