#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/targets.hpp"

// docs/metrics.md defines each metric. Every value is finite, and rows count by their weights.
namespace ilsvm {

struct Metric {
  std::string name;
  double value = 0;
};

/// The metrics of one class, label, target or task.
struct MetricRow {
  Index index = 0;  ///< the number of the class, label, target or task
  std::vector<Metric> metrics;
};

struct Metrics {
  /// In the order of metric_names(). Empty when no row has an answer.
  std::vector<Metric> overall;
  /// For each class that is true or predicted somewhere, or each label or target that has an answer.
  /// Classes and labels: support, precision, recall, f1, accuracy. Targets: support and the overall metrics.
  std::vector<MetricRow> by_output;
  /// For each task that has an answer, kUnseenTask included: support and the overall metrics.
  std::vector<MetricRow> by_task;
  /// Multiclass only: confusion(truth, answer). Unseen classes have rows past Targets::classes.
  Matrix<double> confusion;

  /// The overall metric of this name.
  std::optional<double> find(std::string_view name) const;
};

/// Compares answers, laid out as Targets::values, with the truth.
Metrics evaluate(const Targets& truth, const Matrix<double>& answers);

/// Adds roc_auc and average_precision to what evaluate() gave, for scores laid out as Model::scores. They are
/// left out of each table row, and of the whole, that lacks positive or negative rows to rank.
void add_ranking_metrics(const Targets& truth, const Matrix<double>& scores, Metrics& metrics);

/// The overall metrics, on `truth`, of the constant answer that is best on `training` by each of them.
std::vector<Metric> evaluate_constant(const Targets& training, const Targets& truth, bool probabilities);

/// The names that evaluate() puts in Metrics::overall. The first is the one by which to choose between
/// models.
std::vector<std::string> metric_names(Problem problem, bool has_tasks);

/// True for errors such as rmse and hamming_loss.
bool lower_is_better(std::string_view metric);

/// For probabilities laid out as Model::probabilities: calibration_error and log_loss. Empty when no row has
/// an answer.
std::vector<Metric> evaluate_probabilities(const Targets& truth, const Matrix<double>& probabilities);

}  // namespace ilsvm
