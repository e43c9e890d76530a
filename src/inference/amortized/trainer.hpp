#pragma once

#include "inference/amortized/early_stopping.hpp"
#include "inference/amortized/truncation.hpp"
#include "inference/driver.hpp"
#include "tuning/training.hpp"

namespace ilsvm {

/// Minibatch descent on F for a label-free posterior. A step of the driver is an epoch. Their number is fixed
/// in advance, because the step size falls to zero over them.
class Trainer final : public Algorithm {
 public:
  /// A beta of 0 leaves the factor model out, and then only network() is of use.
  explicit Trainer(const Training& training, const State* saved = nullptr);

  Status step(Index epoch) override;
  /// Prunes the features, and solves the SVM subproblem if the options ask for that.
  void finish(Status& last) override;
  State state() const override;
  Result result() override;

  const Network& network() const { return network_; }

 private:
  Index total_steps() const { return steps_in_epoch_ * *options_.inference.iterations; }

  bool wants_more(Index step);
  /// Returns the sum of losses.
  double run_epoch(Index epoch);
  SvmSolution solve_classifier(const FeatureMap& encoder, std::vector<double>& duals) const;
  ConstraintSteps::Settings constraint_settings() const;
  bool taught() const { return informed_rows_ > std::ssize(margin_rows_); }
  StepWeights weights_for(Index labelled_rows) const;
  StepRates rates_at(Index step) const;

  const Training& training_;
  const Options& options_;
  std::vector<Index> margin_rows_;      ///< none when the features are learned without labels
  Index informed_rows_;                 ///< those, and any that their groups' known values stand in for
  std::unique_ptr<const Basis> basis_;  ///< for an encoder with curves
  RowLengths lengths_;
  Index steps_in_epoch_;
  /// The IBP model's gradient is taken every `model_period_` steps, on `model_batch_` rows.
  Index model_period_;
  Index model_batch_;

  Growth growth_;
  std::optional<EarlyStopping> stopping_;  ///< where there is one, it decides on growth as well
  Status estimate_;
  PseudoLabels pseudo_labels_;
  ConstraintSteps constraints_;
  Network network_;
  GenerativeModel model_;
  std::optional<Result> result_;
};

}  // namespace ilsvm
