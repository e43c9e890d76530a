#include <map>

#include "evaluation/decisions.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/metrics.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

struct Ranking {
  double roc_auc = 0;
  double average_precision = 0;

  void append_to(std::vector<Metric>& metrics) const {
    metrics.insert(metrics.end(), {{"roc_auc", roc_auc}, {"average_precision", average_precision}});
  }
};

/// Labelled rows, with their scores.
struct RankedRows {
  const Targets& truth;
  const Matrix<double>& scores;
  std::span<const Index> rows;

  /// Calls visit(score, weight) for the rows that have, or that lack, the class or label.
  template <class Visit>
  void each(Index output, bool positive, const Visit& visit) const {
    const bool classes = truth.problem == Problem::multiclass;
    for (const Index row : rows) {
      const double answer = truth.values(row, classes ? 0 : output);
      const bool on = classes ? answer == static_cast<double>(output) : answer > 0;
      if (on == positive && !std::isnan(answer)) visit(scores(row, output), truth.weight(row));
    }
  }
};

/// Both curves turn only at the scores of positive rows, so only those are sorted, and the negative rows are
/// counted into the gaps between them.
std::optional<Ranking> rank_output(const RankedRows& part, Index output) {
  std::vector<std::pair<double, double>> positives;
  part.each(output, true, [&](double score, double weight) { positives.emplace_back(score, weight); });
  if (positives.empty()) return std::nullopt;
  std::ranges::sort(positives, std::greater());
  struct Step {
    double positive = 0;
    double above = 0;  ///< negative weight between this threshold and the one before
    double tied = 0;
  };
  std::vector<double> thresholds;
  std::vector<Step> steps;
  for (const auto& [score, weight] : positives) {
    if (thresholds.empty() || score != thresholds.back()) {
      thresholds.push_back(score);
      steps.emplace_back();
    }
    steps.back().positive += weight;
  }
  double negative = 0;
  part.each(output, false, [&](double score, double weight) {
    negative += weight;
    if (score < thresholds.back()) return;
    const auto place = std::ranges::lower_bound(thresholds, score, std::greater());
    Step& step = steps[place - thresholds.begin()];
    (*place == score ? step.tied : step.above) += weight;
  });
  if (negative == 0) return std::nullopt;

  Ranking sums;
  Decisions yes;
  for (const Step& step : steps) {
    yes.true_yes += step.positive;
    yes.false_yes += step.above + step.tied;
    sums.roc_auc += step.positive * std::max(negative - yes.false_yes + step.tied / 2, 0.0);
    sums.average_precision += step.positive * yes.precision();
  }
  return Ranking{sums.roc_auc / (yes.true_yes * negative), sums.average_precision / yes.true_yes};
}

std::vector<std::optional<Ranking>> rank_outputs(const RankedRows& part) {
  std::vector<std::optional<Ranking>> rankings(part.scores.cols());
  parallel_for(part.scores.cols(), [&](Index output) { rankings[output] = rank_output(part, output); });
  return rankings;
}

/// Of two classes, the second is the positive one. Otherwise each class or label counts alike.
void append_mean_ranking(Problem problem, std::span<const std::optional<Ranking>> rankings,
                         std::vector<Metric>& metrics) {
  if (problem == Problem::multiclass && rankings.size() == 2) rankings = rankings.last(1);
  Ranking sum;
  double count = 0;
  for (const std::optional<Ranking>& ranking : rankings) {
    if (!ranking) continue;
    sum = {sum.roc_auc + ranking->roc_auc, sum.average_precision + ranking->average_precision};
    ++count;
  }
  if (count > 0) Ranking{sum.roc_auc / count, sum.average_precision / count}.append_to(metrics);
}

}  // namespace

void add_ranking_metrics(const Targets& truth, const Matrix<double>& scores, Metrics& metrics) {
  const bool has_classes = truth.problem == Problem::multiclass;
  if ((!has_classes && truth.problem != Problem::multilabel) || metrics.overall.empty()) return;
  if (scores.rows() != truth.rows() || scores.cols() != (has_classes ? truth.classes : truth.values.cols()))
    throw InputError("the scores and the targets differ in shape");
  const std::vector<Index> rows = scored_rows(truth, scores);
  const std::vector<std::optional<Ranking>> rankings = rank_outputs({truth, scores, rows});
  append_mean_ranking(truth.problem, rankings, metrics.overall);
  for (MetricRow& output : metrics.by_output) {
    if (output.index >= scores.cols()) continue;
    if (const std::optional<Ranking>& own = rankings[output.index]) own->append_to(output.metrics);
  }
  if (truth.task.empty()) return;
  std::map<Index, std::vector<Index>> tasks;
  for (const Index row : rows) tasks[truth.task[row]].push_back(row);
  for (MetricRow& task : metrics.by_task)
    append_mean_ranking(truth.problem, rank_outputs({truth, scores, tasks[task.index]}), task.metrics);
}

}  // namespace ilsvm
