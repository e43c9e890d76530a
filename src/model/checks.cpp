#include "model/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "data/equal_rows.hpp"
#include "ilsvm/error.hpp"
#include "likelihood/factors.hpp"
#include "options/model_type.hpp"

namespace ilsvm {
namespace {

void name_by_number(std::vector<std::string>& names, Index count, std::string_view what,
                    std::string_view prefix) {
  if (names.empty()) {
    for (Index i = 0; i < count; ++i) names.push_back(fmt::format("{}{}", prefix, i));
  }
  if (std::ssize(names) != count) {
    throw InputError(fmt::format("the schema names {} {}, and the data has {}", names.size(), what, count));
  }
}

bool is_answer(const Targets& targets, double value) {
  if (targets.problem == Problem::regression) return std::abs(value) < 1e150;
  const Index choices = targets.problem == Problem::multiclass ? targets.classes : 2;
  return value >= 0 && value < static_cast<double>(choices) && value == std::floor(value);
}

void check_rows(const Targets& targets) {
  for (Index row = 0; row < targets.rows(); ++row) {
    for (const double value : targets.values.row(row)) {
      if (!std::isnan(value) && !is_answer(targets, value)) {
        throw InputError(
            fmt::format("row {} has the answer {}, which does not suit the problem", row + 1, value));
      }
    }
    if (!std::isfinite(targets.weight(row)) || targets.weight(row) < 0) {
      throw InputError(fmt::format("row {} has the weight {}; weights are finite and not negative", row + 1,
                                   targets.weight(row)));
    }
    if (!targets.task.empty() && (targets.task[row] < kUnseenTask || targets.task[row] >= targets.tasks)) {
      throw InputError(
          fmt::format("row {} has task {}, of {} tasks", row + 1, targets.task[row], targets.tasks));
    }
  }
}

}  // namespace

Dataset checked_dataset(Dataset data) {
  const Index rows = data.rows.rows();
  Targets& targets = data.targets;
  if (rows == 0 || data.rows.cols() == 0) {
    throw InputError(
        fmt::format("there is nothing to train on: {} rows of {} inputs", rows, data.rows.cols()));
  }
  if (targets.problem == Problem::unsupervised)
    targets = {.values = Matrix<double>(rows, 0), .side = targets.side, .number = targets.number};
  const auto fits = [&](const auto& list) { return list.empty() || std::ssize(list) == rows; };
  const auto is_whole = [&](const SideColumn& column) {
    return std::ssize(column.values) == rows && std::ranges::all_of(column.values, [&](double value) {
             return !column.levels || !(value < 0 || value >= static_cast<double>(column.levels->size()));
           });
  };
  if (targets.rows() != rows || !fits(targets.weights) || !fits(targets.task) || !fits(targets.group) ||
      !fits(targets.time) || !fits(targets.number) || !std::ranges::all_of(targets.side, is_whole) ||
      (targets.tasks > 0) == targets.task.empty()) {
    throw InputError(fmt::format(
        "the targets, weights, tasks, groups, times and side columns must each cover the {} rows", rows));
  }
  if (targets.problem == Problem::multiclass && targets.values.cols() != 1) {
    throw InputError("a multi-class problem has one column of class numbers");
  }
  check_rows(targets);
  if (targets.problem != Problem::unsupervised) targets = with_copies_grouped(data);
  data.schema.inputs = data.rows.cols();
  data.schema.problem = targets.problem;
  name_by_number(data.schema.targets, targets.values.cols(), "targets", "y");
  name_by_number(data.schema.classes, targets.classes, "classes", "");
  name_by_number(data.schema.tasks, targets.tasks, "tasks", "");
  return data;
}

void check_combination(const Options& options, Problem problem) {
  const ModelOptions& model = options.model;
  const bool multi_task = is_multi_task(model.type);
  if (multi_task && options.inference.method == Method::amortized) {
    throw InputError("inference.method: the multi-task models are fitted by mean-field alone");
  }
  if (!FactorSettings::of(options).likelihood->is_gaussian() && multi_task) {
    throw InputError(fmt::format("model.likelihood: the multi-task models take gaussian alone, not {}",
                                 *model.likelihood));
  }
  if (problem == Problem::unsupervised && model.type == ModelType::svm) {
    throw InputError("model.type: svm needs targets");
  }
  if (problem != Problem::multiclass && !model.costs.empty()) {
    throw InputError("model.costs needs a multi-class problem");
  }
  if (problem == Problem::multiclass || problem == Problem::multilabel) return;
  for (const auto& [key, used] :
       {std::pair{"model.probabilities", model.probabilities == true},
        {"model.thresholds", model.thresholds.value_or(Thresholds::zero) != Thresholds::zero},
        {"model.class_weights", model.class_weights.balanced || !model.class_weights.given.empty()}}) {
    if (used) throw InputError(fmt::format("{} needs classes or labels", key));
  }
}

void check_answers(const Targets& targets, const Options& options, const Knowledge& knowledge) {
  if (targets.problem == Problem::unsupervised || !targets.labelled_rows().empty()) return;
  const std::string lack = "no training row has an answer and a weight above zero";
  if (knowledge.empty()) throw InputError(lack);
  const bool can_learn = options.model.type == ModelType::ilsvm &&
                         options.inference.method == Method::amortized &&
                         targets.problem != Problem::regression;
  if (can_learn && knowledge.taught_rows() > 0) return;
  throw InputError(
      lack +
      "; without any, it takes classes or labels whose shares are known for two groups or more, and "
      "model.type ilsvm with inference.method amortized");
}

}  // namespace ilsvm
