#include "model/answers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

namespace ilsvm {
namespace {

/// The one answer that a group of rows gives, as long as they agree.
struct Consensus {
  std::optional<double> answer;
  bool disputed = false;

  void add(double given) {
    if (std::isnan(given)) return;
    disputed |= answer && *answer != given;
    answer = given;
  }
};

/// A row for each task and a last one for all rows together, by the columns of the targets.
Matrix<Consensus> consensus_by_task(const Targets& targets, Index tasks) {
  Matrix<Consensus> found(tasks + 1, targets.values.cols());
  for (const Index row : targets.labelled_rows()) {
    for (Index j = 0; j < found.cols(); ++j) {
      found(tasks, j).add(targets.values(row, j));
      if (tasks > 0 && targets.task[row] >= 0) found(targets.task[row], j).add(targets.values(row, j));
    }
  }
  return found;
}

void set_constant(Classifier& classifier, Index row, bool positive) {
  std::ranges::fill(classifier.weights.row(row), 0.0F);
  classifier.bias[row] = positive ? 1 : -1;
}

}  // namespace

Index score_columns(const Schema& schema) {
  return std::ssize(schema.problem == Problem::multiclass ? schema.classes : schema.targets);
}

Matrix<double> decide_answers(Problem problem, const Matrix<double>& scores) {
  if (problem == Problem::multiclass) {
    Matrix<double> classes(scores.rows(), 1);
    for (Index row = 0; row < scores.rows(); ++row) {
      const auto own = scores.row(row);
      classes(row, 0) = static_cast<double>(std::ranges::max_element(own) - own.begin());
    }
    return classes;
  }
  Matrix<double> answers = scores;
  if (problem == Problem::multilabel) {
    for (double& answer : answers.flat()) answer = answer > 0 ? 1 : 0;
  }
  return answers;
}

void shift_scores(std::span<const double> offsets, Classifier& classifier) {
  const bool binary = std::ssize(offsets) > classifier.outputs;
  for (Index row = 0; row < std::ssize(classifier.bias); ++row) {
    classifier.bias[row] +=
        static_cast<float>(binary ? (offsets[1] - offsets[0]) / 2 : offsets[row % classifier.outputs]);
  }
}

void fix_constant_answers(const Targets& targets, const Schema& schema, const Options& options,
                          Classifier& classifier, const MessageSink& warn) {
  const Problem problem = targets.problem;
  if (problem != Problem::multiclass && problem != Problem::multilabel) return;
  const Matrix<Consensus> found = consensus_by_task(targets, classifier.tasks);
  const bool independent = options.model.common_variance.value_or(0) == 0;
  std::vector<std::string> names;
  for (Index task = 0; task <= classifier.tasks; ++task) {
    for (Index j = 0; j < found.cols(); ++j) {
      const Consensus& all = found(classifier.tasks, j);
      const Consensus& own = independent && found(task, j).answer ? found(task, j) : all;
      if (own.disputed) continue;
      const double answer = own.answer.value_or(0);
      const Index first = task * classifier.outputs;
      if (problem == Problem::multilabel || targets.classes == 2) {
        set_constant(classifier, first + j, answer > 0);
      } else {
        for (Index c = 0; c < classifier.outputs; ++c)
          set_constant(classifier, first + c, c == std::lround(answer));
      }
      if (task == classifier.tasks) names.push_back(fmt::format("'{}'", schema.targets[j]));
      if (all.disputed)
        names.push_back(fmt::format("'{}' in task '{}'", schema.targets[j], schema.tasks[task]));
    }
  }
  if (names.empty() || !warn) return;
  const Index shown = std::min<Index>(std::ssize(names), 8);
  warn(fmt::format("the training rows show one class at most, so the answer is constant, for {}{}",
                   fmt::join(names.begin(), names.begin() + shown, ", "),
                   shown < std::ssize(names) ? fmt::format(" and {} more", std::ssize(names) - shown) : ""));
}

}  // namespace ilsvm
