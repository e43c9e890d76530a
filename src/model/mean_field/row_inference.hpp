#pragma once

#include <optional>

#include "ibp/factor_model.hpp"
#include "model/learner.hpp"

namespace ilsvm {

/// Infers psi for a row without its label, given q(W) and q(nu). Every row starts from the mean of the
/// training rows' psi, and the likelihood is raised to its full weight over a fixed number of sweeps.
class RowInference : public FeatureMap {
 public:
  explicit RowInference(const FactorModel& model);
  RowInference(const State& state, Index inputs);

  Index features() const override { return std::ssize(start_); }
  void apply(const Inputs& inputs, Range rows, View out) const override;
  State state() const override;

 private:
  void infer_block(const Inputs& inputs, Range rows, View psi) const;

  std::vector<float> start_;
  std::vector<float> log_odds_;
  LikelihoodTerms terms_;
  Coupling coupling_;
  std::vector<float> heats_;
  std::optional<RowNoise> noise_;
};

}  // namespace ilsvm
