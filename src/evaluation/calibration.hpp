#pragma once

#include "ilsvm/state.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Turns scores, laid out as Model::scores, into probabilities of classes or labels:
/// p_c is proportional to exp(offset_c - g(best score - score_c)), with g increasing and piecewise linear.
/// A label is a choice between two classes, with scores 0 and its own.
class Calibration {
 public:
  /// From scores of rows that the model was not trained on. Rows whose scores are NaN are left out. Without
  /// offsets, the highest score is always the likeliest class's.
  static Calibration fit(const Targets& truth, const Matrix<double>& scores, bool with_offsets = true);
  /// `columns` is the number of scores in a row.
  static Calibration load(const State& state, Problem problem, Index columns);

  Matrix<double> apply(const Matrix<double>& scores) const;
  State state() const;

 private:
  Problem problem_ = Problem::multiclass;
  Matrix<double> curves_;  ///< one row for the classes, or one for each label
};

/// What to add to each class's score so that they need no offsets: exactly so at the boundary of two
/// classes. It is 0 unless the rows clearly ask for offsets, since their noise would cost accuracy.
std::vector<double> likeliest_offsets(const Targets& truth, const Matrix<double>& scores);

}  // namespace ilsvm
