#pragma once

#include "inference/amortized/network.hpp"
#include "tuning/training.hpp"

namespace ilsvm {

/// Keeps a running average of the network's recent states, judges it on held-out rows a few times in a fit,
/// and remembers the best.
class EarlyStopping {
 public:
  struct Snapshot {
    SigmoidEncoder encoder;
    Classifier classifier;
  };

  /// A fit is over once its loss has stayed above the least by the share `tolerance`, unless that is 0.
  EarlyStopping(HeldOutLoss loss, Index total_steps, double tolerance);

  /// Follows each step, which is numbered from 0. A check adds `debt()` to its loss, or an early state would look
  /// better for not yet having met the constraints.
  void observe(Index step, const Network& network, const std::function<double()>& debt);
  /// Whether that step's check came early enough to train more features, and found the loss falling.
  bool wants_more() const { return wants_more_; }
  bool over() const;

  /// Empty before the first check.
  const std::optional<Snapshot>& best() const { return best_; }
  double least_loss() const { return std::ranges::min(losses_); }

  State state() const;
  void restore(const State& state, Index inputs);

 private:
  void average(Index step, const Network& network);

  HeldOutLoss loss_;
  Index total_steps_;
  double tolerance_;
  Index averaged_steps_ = 0;
  std::optional<Snapshot> mean_;
  std::optional<Snapshot> best_;
  std::vector<double> losses_;  ///< one for each check
  std::vector<double> debts_;  ///< their part that is not on held-out rows
  bool wants_more_ = false;
};

}  // namespace ilsvm
