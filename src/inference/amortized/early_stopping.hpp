#pragma once

#include "inference/amortized/network.hpp"
#include "tuning/training.hpp"

namespace ilsvm {

/// Keeps a running average of the network's recent states, judges it on held-out rows a few times in a fit,
/// and remembers the best. With constraints it judges the Lagrangian at the latest prices, or an early state
/// would look better for not yet having met them.
class EarlyStopping {
 public:
  struct Snapshot {
    SigmoidEncoder encoder;
    Classifier classifier;
  };

  /// A fit is over once its loss has stayed above the least by the share inference.tolerance, unless that is
  /// 0.
  EarlyStopping(const Training& training, const ConstraintSteps& constraints, Index total_steps);

  /// Follows each step, which is numbered from 0.
  void observe(Index step, const Network& network);
  /// Whether that step's check came early enough to train more features, and found the loss falling.
  bool wants_more() const { return wants_more_; }
  bool over() const { return over_; }

  /// Empty before the first check.
  const std::optional<Snapshot>& best() const { return best_; }
  double least_loss() const { return std::ranges::min(losses_); }

  State state() const;
  void restore(const State& state, Index inputs);

 private:
  void average(Index step, const Network& network);
  std::vector<double> residuals(const Member& member) const;
  /// For each check.
  std::vector<double> lagrangians() const;

  HeldOutLoss loss_;
  const ConstraintSteps& constraints_;
  Knowledge sample_;  ///< a few of the constraints' items
  Inputs sample_inputs_;
  Index total_steps_;
  double tolerance_;
  Index averaged_steps_ = 0;
  std::optional<Snapshot> mean_;
  std::optional<Snapshot> best_;
  std::vector<double> losses_;     ///< one for each check
  std::vector<double> residuals_;  ///< for each check, of every side
  Index best_check_ = 0;
  bool wants_more_ = false;
  bool over_ = false;
};

}  // namespace ilsvm
