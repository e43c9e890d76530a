#pragma once

#include <limits>

#include "data/splits.hpp"
#include "tuning/race.hpp"
#include "tuning/training.hpp"

namespace ilsvm {

struct Budget {
  /// Trials run on as many of five folds as it takes to hold out this many rows. At 0 there are none.
  Index held_out_rows = 0;
  /// They see at most this many labelled rows, and twice as many others.
  Index most_rows = std::numeric_limits<std::int32_t>::max();
  /// Fewer labelled rows than this get no trials.
  Index least_rows = 10;
};

/// Training rows with the folds on which all of a method's candidates are scored.
class Tuner {
 public:
  Tuner(const Training& whole, Budget budget);
  Tuner(const Tuner&) = delete;

  const Training& training() const { return training_; }
  Index folds() const { return std::ssize(splits_); }
  const Split& split(Index fold) const { return splits_[fold]; }
  const Targets& truth(Index fold) const { return truths_[fold]; }
  /// The labelled rows on which a trial trains.
  Index trial_rows() const;

  Trial judge(Index fold, Matrix<float> scores) const;
  /// Fits to the first argument, and returns the scores of the second, whose tasks are the third.
  using Fit = std::function<Matrix<float>(const Training&, const Inputs&, std::span<const std::int32_t>)>;
  /// A candidate that fits afresh on each fold, under complete `options`.
  Candidate candidate(Options options, Fit fit) const;
  /// The entry's settings, and for labels model.thresholds: f1_micro if a common offset raises the F1 of its
  /// out-of-fold scores by a tenth.
  Options conclude(const Entry& winner) const;
  /// For the rows of training(), with NaN for those that no fold holds out.
  Matrix<float> out_of_fold_scores(const Entry& entry) const;

 private:
  std::vector<Index> rows_;
  Inputs inputs_;
  Margin margin_;
  Training training_;
  std::vector<Split> splits_;
  std::vector<Targets> truths_;
};

}  // namespace ilsvm
