#include "experiment/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/row_sources.hpp"

namespace ilsvm {
namespace {

template <class Real>
Matrix<Real> only_finite(Matrix<Real> values, Index rows_before) {
  const auto flat = values.flat();
  const auto bad = std::ranges::find_if(flat, [](Real value) { return !std::isfinite(value); });
  if (bad == flat.end()) return values;
  throw InputError(
      fmt::format("row {} of the data gives no finite result; its values are too large for this model",
                  rows_before + (bad - flat.begin()) / values.cols() + 1));
}

Value metric_table(const std::vector<MetricRow>& rows, const std::function<std::string(Index)>& name_of) {
  Value table = Value::list();
  for (const MetricRow& row : rows) {
    Value item = Value::map({{"name", name_of(row.index)}});
    for (const Metric& metric : row.metrics) item.set(metric.name, metric.value);
    table.append(std::move(item));
  }
  return table;
}

std::string name_or_number(const std::vector<std::string>& names, Index index) {
  return index < std::ssize(names) ? names[index] : std::to_string(index);
}

}  // namespace

Fit fit_before_test(const Dataset& train, const Dataset* test, const Options& options, const Monitor& monitor,
                    decltype(&fit) fit_with) {
  if (test == nullptr || !options.inference.use_test_inputs) return fit_with(train, options, monitor);
  Dataset both{train.schema, concatenate(std::array{train.rows, test->rows}),
               train.targets.with_unlabelled(test->rows.rows())};
  if (!both.targets.task.empty())
    std::ranges::copy(test->targets.task, both.targets.task.begin() + train.rows.rows());
  copy_constraint_columns(test->targets, both.targets);
  return fit_with(both, options, monitor);
}

Matrix<double> finite_scores(const Model& model, const Rows& rows, const Targets& targets, Index rows_before,
                             FarRows* far) {
  std::vector<Index> found;
  Matrix<double> scores = only_finite(model.scores(rows, targets.task, &found), rows_before);
  if (far != nullptr && !found.empty()) {
    if (far->count == 0) far->first = rows_before + found.front();
    far->count += std::ssize(found);
  }
  return scores;
}

Matrix<float> finite_features(const Model& model, const Rows& rows, Index rows_before) {
  return only_finite(model.transform(rows), rows_before);
}

Metrics assess(const Model& model, const Targets& truth, const Matrix<double>& scores) {
  Metrics metrics = evaluate(truth, model.decide(scores));
  if (model.options().model.probabilities != true) {
    add_ranking_metrics(truth, scores, metrics);
    return metrics;
  }
  // Among three classes or more, a score means little beside those of other rows.
  const Matrix<double> probabilities = model.probabilities(scores);
  add_ranking_metrics(truth, truth.classes > 2 ? probabilities : scores, metrics);
  for (Metric& metric : evaluate_probabilities(truth, probabilities))
    metrics.overall.push_back(std::move(metric));
  return metrics;
}

Value to_value(const std::vector<Metric>& metrics) {
  Value result = Value::map();
  for (const Metric& metric : metrics) result.set(metric.name, metric.value);
  return result;
}

Value details_to_value(const Metrics& metrics, const Schema& schema) {
  const char* outputs = schema.problem == Problem::multiclass   ? "by_class"
                        : schema.problem == Problem::multilabel ? "by_label"
                                                                : "by_target";
  Value details = Value::map();
  details.set(outputs,
              metric_table(metrics.by_output, [&](Index output) { return output_name(schema, output); }));
  if (!metrics.by_task.empty()) {
    details.set("by_task",
                metric_table(metrics.by_task, [&](Index task) { return task_name(schema, task); }));
  }
  return details;
}

Schema with_unseen_classes(Schema schema, const std::vector<std::string>& unseen) {
  schema.classes.append_range(unseen);
  return schema;
}

std::string output_name(const Schema& schema, Index output) {
  return name_or_number(schema.problem == Problem::multiclass ? schema.classes : schema.targets, output);
}

std::string task_name(const Schema& schema, Index task) {
  return task == kUnseenTask ? "(unseen)" : name_or_number(schema.tasks, task);
}

}  // namespace ilsvm
