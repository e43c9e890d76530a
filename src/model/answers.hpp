#pragma once

#include <vector>

#include "ilsvm/dataset.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/options.hpp"
#include "svm/classifier.hpp"

// From a classifier's outputs to scores, and from scores to answers.
namespace ilsvm {

/// Regression is fitted to (target - centre) / scale. Empty for other problems.
struct TargetUnits {
  std::vector<double> centre;
  std::vector<double> scale;

  static TargetUnits of(const Targets& targets);
  Targets standardise(Targets targets) const;
};

/// The columns of Model::scores.
Index score_columns(const Schema& schema);

/// The outputs, laid out as Model::scores: two classes get a column each, and targets their own units.
Matrix<double> spread_scores(Problem problem, Index classes, const Matrix<float>& outputs,
                             const TargetUnits& units = {});

/// Answers, laid out as Targets::values.
Matrix<double> decide_answers(Problem problem, const Matrix<double>& scores);

/// Moves the biases so that each column of scores rises by its offset.
void shift_scores(std::span<const double> offsets, Classifier& classifier);

/// Gives a constant answer, with a warning, to each label that has one class in training. So it does to such
/// a task if tasks are independent; otherwise the task leans on what they share.
void fix_constant_answers(const Targets& targets, const Schema& schema, const Options& options,
                          Classifier& classifier, const MessageSink& warn);

}  // namespace ilsvm
