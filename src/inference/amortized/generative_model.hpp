#pragma once

#include "inference/amortized/encoder.hpp"
#include "inference/driver.hpp"
#include "inference/sweep.hpp"
#include "likelihood/factors.hpp"

namespace ilsvm {

/// q(W), the variances and q(pi) for a label-free posterior. They keep their mean-field updates, taken on a
/// fixed sample that stands for all the rows.
class GenerativeModel {
 public:
  GenerativeModel(const Inputs& inputs, const Options& options, Index sample_rows);

  /// Updates everything for the encoder's present features, of which the first are the last refresh's.
  void refresh(const SigmoidEncoder& encoder);
  /// Likewise, and more thoroughly, for features that have been reordered or dropped.
  void restart(const SigmoidEncoder& encoder);
  /// out = the logits that the mean-field sweep would give the rows, on all threads.
  void fields(std::span<const Index> rows, ConstView psi, View out) const;
  /// beta times the negative ELBO, and the active features, from a part of the sample.
  Algorithm::Status estimate(const SigmoidEncoder& encoder, double beta) const;

  const Inputs& sample() const { return sample_; }
  /// As of the last refresh.
  Posterior posterior() const;
  Index active_features() const;

  State state() const;
  void restore(const State& state);

 private:
  double rows() const { return static_cast<double>(inputs_->rows()); }
  void update_factors(const SigmoidEncoder& encoder, Index solver_steps);
  void fit_rates(const FeaturePrior& prior);

  const Inputs* inputs_;
  std::shared_ptr<const FeaturePrior> prior_;
  std::shared_ptr<const FeaturePrior> rough_prior_;
  Inputs sample_;
  Statistics of_sample_;  ///< these two are without features
  Statistics of_probe_;
  Factors factors_;
  std::vector<double> counts_;
  /// A prior may favour features in falling order of use. The rates follow that order, and the features stay
  /// put.
  std::vector<Index> order_;
  FeatureRates rates_;
  RowLikelihood rows_;
  Coupling coupling_;
};

}  // namespace ilsvm
