#pragma once

#include "inference/constraints/feature_bound.hpp"
#include "inference/driver.hpp"
#include "inference/mean_field/ilsvm/factor_model.hpp"
#include "inference/mean_field/ilsvm/row_update.hpp"
#include "inference/mean_field/margin_term.hpp"

namespace ilsvm {

/// The updates of Algorithm 3 that follow a change in psi: [32], [31], [35] and [36].
void update_global_factors(FactorModel& q);
/// A round of Algorithm 3 without the margin, for the search for features. Returns by how much the negative
/// ELBO fell.
double update_without_labels(FactorModel& q);

/// iLSVM by truncated mean field. No step raises F. In the two-stage model, and without labels, the steps
/// lower the negative ELBO alone.
class Algorithm3 final : public Algorithm {
 public:
  /// With a `saved` state, `start` only has to be a model of the same inputs and settings.
  Algorithm3(const Training& training, FactorModel start, const State* saved = nullptr);

  Status step(Index number) override;
  /// Solves the subproblem closely. The two-stage classifier is 0 until then.
  void finish(Status& last) override;
  State state() const override;
  Result result() override;

 private:
  RowGains update_free_rows(double before);
  RowGains update_tied_rows();
  void enter_bounds();
  void sort_and_prune();
  void search_along_sweep(double promised, double enough);
  bool accept_if_lower(FactorModel trial, const SvmStop& stop, const std::vector<Index>* columns = nullptr);
  SvmStop stop_within(double error) const;
  SvmStop close_stop() const;
  Status status() const;
  /// The part of F that the steps lower. Two-stage features must not depend on C, even in when they stop.
  double value() const {
    return beta_ * q_.energy() + feature_cost_ + (joint_ ? margin_.solution.primal() : 0);
  }
  double scale() const;

  const Training& training_;
  double beta_;
  bool joint_;
  FactorModel q_;
  MarginTerm margin_;
  FeatureBound bound_;
  double feature_cost_ = 0;  ///< of the constraints on psi
  double last_gain_ = 2;     ///< the share by which the last step lowered F
};

}  // namespace ilsvm
