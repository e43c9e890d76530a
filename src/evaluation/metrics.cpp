#include "ilsvm/metrics.hpp"

#include <map>

#include "evaluation/decisions.hpp"
#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

/// Some labelled rows, with what was answered for them.
struct Answered {
  const Targets& truth;
  const Matrix<double>& answers;
  std::span<const Index> rows;
};

MetricRow decision_row(Index index, const Decisions& decisions) {
  return {index,
          {{"support", decisions.support()},
           {"precision", decisions.precision()},
           {"recall", decisions.recall()},
           {"f1", decisions.f1()},
           {"accuracy", decisions.accuracy()}}};
}

/// The mean over the rows of the table of the metric in one position.
double column_mean(const std::vector<MetricRow>& table, std::size_t position) {
  double sum = 0;
  for (const MetricRow& row : table) sum += row.metrics[position].value;
  return sum / static_cast<double>(table.size());
}

constexpr std::size_t kF1Position = 3;

double total_weight(const Answered& part) {
  double sum = 0;
  for (const Index row : part.rows) sum += part.truth.weight(row);
  return sum;
}

Metrics class_metrics(const Answered& part) {
  std::map<Index, Decisions> classes;
  double right = 0;
  for (const Index row : part.rows) {
    const auto truth = static_cast<Index>(part.truth.values(row, 0));
    const auto answer = static_cast<Index>(part.answers(row, 0));
    const double weight = part.truth.weight(row);
    classes[truth].add(true, answer == truth, weight);
    if (answer != truth) classes[answer].add(false, true, weight);
    right += answer == truth ? weight : 0;
  }
  const double total = total_weight(part);
  Metrics metrics;
  for (auto& [index, decisions] : classes) {
    decisions.true_no = std::max(total - decisions.total(), 0.0);
    metrics.by_output.push_back(decision_row(index, decisions));
  }
  metrics.overall = {{"accuracy", right / total},
                     {"f1_micro", right / total},
                     {"f1_macro", column_mean(metrics.by_output, kF1Position)}};
  return metrics;
}

Matrix<double> confusion_matrix(const Answered& part) {
  Index size = part.truth.classes;
  for (const Index row : part.rows) {
    size = std::max(size, 1 + static_cast<Index>(std::max(part.truth.values(row, 0), part.answers(row, 0))));
  }
  require_memory(sizeof(double) * std::pow(static_cast<double>(size), 2), "the confusion matrix");
  Matrix<double> confusion(size, size);
  for (const Index row : part.rows) {
    confusion(static_cast<Index>(part.truth.values(row, 0)), static_cast<Index>(part.answers(row, 0))) +=
        part.truth.weight(row);
  }
  return confusion;
}

Metrics label_metrics(const Answered& part) {
  std::vector<Decisions> labels(part.truth.values.cols());
  double wholly_right = 0;
  for (const Index row : part.rows) {
    bool right = true;
    for (Index label = 0; label < std::ssize(labels); ++label) {
      if (std::isnan(part.truth.values(row, label))) continue;
      const bool truth = part.truth.values(row, label) > 0;
      const bool answer = part.answers(row, label) > 0;
      labels[label].add(truth, answer, part.truth.weight(row));
      right = right && truth == answer;
    }
    wholly_right += right ? part.truth.weight(row) : 0;
  }
  Metrics metrics;
  Decisions all;
  for (Index label = 0; label < std::ssize(labels); ++label) {
    if (labels[label].total() > 0) metrics.by_output.push_back(decision_row(label, labels[label]));
    all.add(labels[label]);
  }
  metrics.overall = {{"f1_micro", all.f1()},
                     {"f1_macro", column_mean(metrics.by_output, kF1Position)},
                     {"accuracy", all.accuracy()},
                     {"hamming_loss", (all.false_yes + all.false_no) / all.total()},
                     {"subset_accuracy", wholly_right / total_weight(part)}};
  return metrics;
}

/// A weighted mean and sum of squared deviations, by West's update, which is exact for a constant.
struct Spread {
  double weight = 0;
  double mean = 0;
  double squares = 0;

  void add(double value, double value_weight) {
    const double deviation = value - mean;
    weight += value_weight;
    mean += deviation * (value_weight / weight);
    squares += value_weight * deviation * (value - mean);
  }
};

/// A constant target is explained wholly or not at all, as in scikit-learn's r2_score.
double explained_share(double squared_error, double squares) {
  if (squares <= 0) return squared_error == 0 ? 1 : 0;
  return 1 - squared_error / squares;
}

/// Empty if the target has no answers.
std::vector<Metric> target_metrics(const Answered& part, Index target) {
  const bool has_tasks = !part.truth.task.empty();
  Spread spread;
  std::map<std::int32_t, Spread> tasks;
  double squared_error = 0;
  for (const Index row : part.rows) {
    const double truth = part.truth.values(row, target);
    if (std::isnan(truth)) continue;
    const double weight = part.truth.weight(row);
    spread.add(truth, weight);
    if (has_tasks) tasks[part.truth.task[row]].add(truth, weight);
    squared_error += weight * std::pow(truth - part.answers(row, target), 2);
  }
  if (spread.weight == 0) return {};
  if (!std::isfinite(squared_error + spread.squares)) {
    throw InputError("the targets or the answers are too large to be squared; rescale the targets");
  }
  std::vector<Metric> metrics{{"support", spread.weight},
                              {"explained_variance", explained_share(squared_error, spread.squares)},
                              {"rmse", std::sqrt(squared_error / spread.weight)}};
  double within = 0;
  for (const auto& [task, own] : tasks) within += own.squares;
  if (has_tasks)
    metrics.push_back({"explained_variance_within_tasks", explained_share(squared_error, within)});
  return metrics;
}

Metrics regression_metrics(const Answered& part) {
  Metrics metrics;
  for (Index target = 0; target < part.truth.values.cols(); ++target) {
    if (auto own = target_metrics(part, target); !own.empty())
      metrics.by_output.push_back({target, std::move(own)});
  }
  const std::vector<Metric>& columns = metrics.by_output.front().metrics;
  for (std::size_t position = 1; position < columns.size(); ++position) {
    metrics.overall.push_back({columns[position].name, column_mean(metrics.by_output, position)});
  }
  return metrics;
}

Metrics metrics_of(const Answered& part) {
  if (part.truth.problem == Problem::multiclass) return class_metrics(part);
  return part.truth.problem == Problem::multilabel ? label_metrics(part) : regression_metrics(part);
}

std::vector<MetricRow> metrics_by_task(const Answered& all) {
  std::map<std::int32_t, std::vector<Index>> tasks;
  for (const Index row : all.rows) tasks[all.truth.task[row]].push_back(row);
  std::vector<MetricRow> table;
  for (const auto& [task, rows] : tasks) {
    const Answered part{all.truth, all.answers, rows};
    std::vector<Metric> metrics = metrics_of(part).overall;
    metrics.insert(metrics.begin(), {"support", total_weight(part)});
    table.push_back({task, std::move(metrics)});
  }
  return table;
}

}  // namespace

std::optional<double> Metrics::find(std::string_view name) const {
  const auto found = std::ranges::find(overall, name, &Metric::name);
  return found == overall.end() ? std::nullopt : std::optional(found->value);
}

Metrics evaluate(const Targets& truth, const Matrix<double>& answers) {
  const std::vector<Index> rows = truth.labelled_rows();
  if (rows.empty()) return {};
  if (answers.rows() != truth.rows() || answers.cols() != truth.values.cols()) {
    throw InputError("the answers and the targets differ in shape");
  }
  for (const Index row : rows) {
    const auto is_answer = [&](double answer) {
      return std::isfinite(answer) && (truth.problem != Problem::multiclass || answer >= 0);
    };
    if (!std::ranges::all_of(answers.row(row), is_answer)) {
      throw InputError("row " + std::to_string(row + 1) + " has no valid answer to evaluate");
    }
  }
  const Answered all{truth, answers, rows};
  Matrix<double> confusion = truth.problem == Problem::multiclass ? confusion_matrix(all) : Matrix<double>();
  Metrics metrics = metrics_of(all);
  metrics.confusion = std::move(confusion);
  if (!truth.task.empty()) metrics.by_task = metrics_by_task(all);
  return metrics;
}

std::vector<std::string> metric_names(Problem problem, bool has_tasks) {
  if (problem == Problem::unsupervised) return {};
  Targets one_row{.problem = problem, .values = Matrix<double>(1, 1), .classes = 1};
  if (has_tasks) one_row.task = {0};
  std::vector<std::string> names;
  for (Metric& metric : evaluate(one_row, one_row.values).overall) names.push_back(std::move(metric.name));
  return names;
}

bool lower_is_better(std::string_view metric) {
  return metric == "rmse" || metric.ends_with("_loss") || metric.ends_with("_error");
}

}  // namespace ilsvm
