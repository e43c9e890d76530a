#pragma once

#include "inference/mean_field/ilsvm/factor_model.hpp"
#include "inference/member.hpp"

namespace ilsvm {

/// Infers psi for a row without its label, given q(W) and q(pi). Every row starts from the mean of the
/// training rows' psi, and the likelihood is tempered: it rises to its full weight over a fixed number of
/// sweeps.
class RowInference : public FeatureMap {
 public:
  explicit RowInference(const FactorModel& model);
  RowInference(const State& state, Index inputs, std::shared_ptr<const Likelihood> likelihood);

  Index features() const override { return std::ssize(start_); }
  void apply(const Inputs& inputs, Range rows, View out) const override;
  State state() const override;
  std::shared_ptr<const FeatureMap> shifted(float log_odds) const override;

 private:
  void infer_block(const Inputs& inputs, Range rows, View psi) const;

  std::vector<float> start_;
  std::vector<float> log_odds_;
  RowLikelihood rows_;
  Coupling coupling_;
  std::vector<float> tempering_;
  bool noise_per_row_;
};

}  // namespace ilsvm
