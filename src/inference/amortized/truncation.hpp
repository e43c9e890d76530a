#pragma once

#include "inference/amortized/encoder.hpp"

// How the amortized method learns its number of features.
namespace ilsvm {

/// A learned truncation doubles while that helps, up to this multiple of where it began.
inline constexpr Index kMostGrowth = 4;

/// Doubles the features early on, while the steps are large enough to train new ones, for as long as a loss
/// remains and the last doubling lowered it.
class Growth {
 public:
  Growth(Index start, Index total_steps);

  void add_loss(double loss, Index rows) {
    loss_ += loss;
    rows_ += static_cast<double>(rows);
  }
  /// Asked before each step.
  bool wants_more(Index step, Index features);

  State state() const;
  void restore(const State& state);

 private:
  Index most_;
  Index period_;
  double loss_ = 0;  ///< summed over the rows since the last decision
  double rows_ = 0;
  double earlier_loss_ = 0;
};

/// Puts the features in falling order of use. With `prune`, also drops each that is dead or that repeats
/// another over the sample, and moves its part of the scores to the bias and to that other feature.
void tidy_features(const Inputs& sample, bool prune, SigmoidEncoder& encoder, Classifier& classifier);

}  // namespace ilsvm
