#pragma once

#include <vector>

#include "model/learner.hpp"
#include "model/validation.hpp"

namespace ilsvm {

/// Trial fits on part of the training rows, scored on another part.
class Pilots {
 public:
  /// Works on at most `most_rows` labelled rows, and holds out about `held_out_rows` of them over the folds.
  Pilots(const Training& training, Index most_rows, Index held_out_rows);

  /// False when the rows are too few to compare anything.
  bool possible() const { return !splits_.empty(); }
  /// The labelled rows that a pilot trains on.
  Index rows() const {
    return std::ssize(margin_.targets().labelled_rows()) - std::ssize(splits_.front().held_out);
  }

  Index held_out_rows() const { return std::ssize(splits_) * std::ssize(splits_.front().held_out); }

  /// About the deviation of the difference between two equal models' qualities.
  double luck() const;

  /// The quality of the amortized method under each of the options; more is better.
  std::vector<double> try_amortized(const std::vector<Options>& candidates) const;
  /// The best linear SVM, with its quality on the same scale.
  CostChoice try_linear(Multiclass form) const;

  /// Sets C for the SVM on the features that the options learn without labels. An empty model.append_inputs
  /// becomes true unless the features do as well alone.
  void choose_two_stage(Options& options) const;

 private:
  CostChoice choose_svm(const Features& features, const Margin& margin) const;
  Pilots(const Training& training, const std::vector<Index>& rows, Index held_out_rows);

  const Training& training_;
  Inputs inputs_;
  Margin margin_;
  std::vector<Split> splits_;
};

}  // namespace ilsvm
