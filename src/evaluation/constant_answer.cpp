#include <map>
#include <numeric>

#include "evaluation/decisions.hpp"
#include "ilsvm/metrics.hpp"

namespace ilsvm {
namespace {

using ConstantRow = std::vector<double>;

Matrix<double> repeated_row(const ConstantRow& row, Index count) {
  Matrix<double> rows(count, std::ssize(row));
  for (Index i = 0; i < count; ++i) std::ranges::copy(row, rows.row(i).begin());
  return rows;
}

/// For each class, label or target: the weighted sum of its values, and the weight of the rows that have one.
struct OutputSums {
  ConstantRow sums;
  ConstantRow weights;

  explicit OutputSums(const Targets& targets) {
    const bool classes = targets.problem == Problem::multiclass;
    sums = weights = ConstantRow(classes ? targets.classes : targets.values.cols());
    for (const Index row : targets.labelled_rows()) {
      for (Index j = 0; j < targets.values.cols(); ++j) {
        const double value = targets.values(row, j);
        if (std::isnan(value)) continue;
        sums[classes ? static_cast<Index>(value) : j] += targets.weight(row) * (classes ? 1 : value);
        weights[j] += targets.weight(row);
      }
    }
    if (classes) weights.assign(weights.size(), double{weights.front()});
  }

  ConstantRow means() const {
    ConstantRow result(sums.size());
    std::ranges::transform(sums, weights, result.begin(), share_of);
    return result;
  }
};

/// The best set for micro-F1 holds the labels that are most often on, up to some number of them.
ConstantRow best_labels_for_f1(const OutputSums& labels) {
  const ConstantRow shares = labels.means();
  std::vector<std::size_t> order(shares.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t label) { return shares[label]; });
  Decisions all{.false_no = std::accumulate(labels.sums.begin(), labels.sums.end(), 0.0)};
  ConstantRow answer(shares.size());
  for (const std::size_t label : order) {
    Decisions more = all;
    more.add({labels.sums[label], labels.weights[label] - labels.sums[label], -labels.sums[label]});
    if (more.f1() <= all.f1()) break;
    all = more;
    answer[label] = 1;
  }
  return answer;
}

ConstantRow commonest_label_set(const Targets& targets) {
  std::map<std::vector<Index>, double> weights;
  for (const Index row : targets.labelled_rows()) {
    std::vector<Index> on;
    for (Index label = 0; label < targets.values.cols(); ++label) {
      if (targets.values(row, label) > 0) on.push_back(label);
    }
    weights[on] += targets.weight(row);
  }
  ConstantRow answer(targets.values.cols());
  const auto commonest = std::ranges::max_element(weights, {}, [](const auto& set) { return set.second; });
  for (const Index label : commonest->first) answer[label] = 1;
  return answer;
}

}  // namespace

std::vector<Metric> evaluate_constant(const Targets& training, const Targets& truth, bool probabilities) {
  if (training.labelled_rows().empty() || truth.labelled_rows().empty()) return {};
  const OutputSums outputs(training);
  const ConstantRow means = outputs.means();
  const auto metrics_of = [&](const ConstantRow& answer) {
    return evaluate(truth, repeated_row(answer, truth.rows()));
  };
  if (truth.problem == Problem::regression) return metrics_of(means).overall;

  Metrics metrics;
  if (truth.problem == Problem::multiclass) {
    metrics = metrics_of({static_cast<double>(std::ranges::max_element(means) - means.begin())});
  } else {
    const auto labels_above = [&](double least) {
      ConstantRow answer = means;
      for (double& share : answer) share = share > least ? 1 : 0;
      return answer;
    };
    metrics = metrics_of(labels_above(0.5));
    for (const auto& [name, answer] : {std::pair{"f1_micro", best_labels_for_f1(outputs)},
                                       {"f1_macro", labels_above(0)},
                                       {"subset_accuracy", commonest_label_set(training)}}) {
      std::ranges::find(metrics.overall, std::string(name), &Metric::name)->value =
          metrics_of(answer).find(name).value_or(0);
    }
  }
  const Matrix<double> shares = repeated_row(means, truth.rows());
  metrics.by_task.clear();
  add_ranking_metrics(truth, shares, metrics);
  if (probabilities) std::ranges::copy(evaluate_probabilities(truth, shares), back_inserter(metrics.overall));
  return metrics.overall;
}

}  // namespace ilsvm
