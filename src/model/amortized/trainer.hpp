#pragma once

#include <vector>

#include "model/amortized/network.hpp"
#include "model/amortized/truncation.hpp"

namespace ilsvm {

/// Minibatch descent on F for a label-free posterior, an epoch at a time. The number of epochs is fixed in
/// advance, because the step size falls to zero over them.
class Trainer {
 public:
  /// Every derived setting must be filled in. A beta of 0 leaves the IBP model out. The arguments must
  /// outlive the trainer.
  Trainer(const Inputs& inputs, const Margin& margin, const Options& options);

  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  /// Runs the epoch of this number, from 0, and returns its sum of losses.
  double run_epoch(Index epoch);

  const Network& network() const { return network_; }
  GenerativeModel& model() { return model_; }

  State state() const;
  void restore(const State& state);

 private:
  Index total_steps() const { return steps_in_epoch_ * *options_->inference.iterations; }

  StepWeights weights_for(Index labelled_rows) const;
  StepRates rates_at(Index step) const;

  const Inputs* inputs_;
  const Margin* margin_;
  const Options* options_;
  std::vector<Index> margin_rows_;  ///< none when the features are learned without labels
  RowLengths lengths_;
  Index steps_in_epoch_;
  /// The IBP model's gradient is taken every `model_period_` steps, on `model_batch_` rows.
  Index model_period_;
  Index model_batch_;

  Growth growth_;
  Guesses guesses_;
  Network network_;
  GenerativeModel model_;
};

}  // namespace ilsvm
