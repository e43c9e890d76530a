#pragma once

#include <vector>

#include "ilsvm/dataset.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/options.hpp"
#include "regbayes/scores.hpp"
#include "svm/classifier.hpp"

// From scores to answers.
namespace ilsvm {

/// The columns of Model::scores.
Index score_columns(const Schema& schema);

/// Answers, laid out as Targets::values.
Matrix<double> decide_answers(Problem problem, const Matrix<double>& scores);

/// Moves the biases so that each column of scores rises by its offset.
void shift_scores(std::span<const double> offsets, Classifier& classifier);

/// Gives a constant answer, with a warning, to each label that has one class in training. So it does to such
/// a task if tasks are independent; otherwise the task leans on what they share.
void fix_constant_answers(const Targets& targets, const Schema& schema, const Options& options,
                          Classifier& classifier, const MessageSink& warn);

}  // namespace ilsvm
