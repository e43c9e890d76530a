#include <fmt/core.h>

#include <array>
#include <functional>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "ilsvm/metrics.hpp"
#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostBars = 24;
constexpr Index kMostConfusedClasses = 200;

/// The rows that RunResult::answers is for.
struct Judged {
  const Targets& truth;
  Schema schema;
  std::string name;
};

bool is_sampled(const RunResult& run, const Contest& contest) {
  return contest.linear && contest.linear->rows < std::ssize(run.data.train.targets.labelled_rows());
}

std::string baseline_words(const RunResult& run, const Contest& contest) {
  std::string text = "Training rows are scored as new rows are, without their labels.";
  if (run.metrics.find("baseline") != nullptr)
    text += " The constant answer is the best one for the training rows, scored on the test rows.";
  if (class_of_interest(run) && run.judged.find("average_precision"))
    text += " Average precision is for the class " + output_name(run.fit.model.schema(), 1) + ".";
  if (!contest.why_no_linear.empty()) text += " There is no linear baseline: " + contest.why_no_linear + ".";
  if (is_constrained(run) && run.metrics.find("baseline") != nullptr)
    text += " No baseline is held to the constraints, which may cost the model some of its score.";
  if (!contest.linear) return text;
  const Index rows = contest.linear->rows;
  return text +
         fmt::format(
             " Linear is model.type=svm, fitted to {}. It ties with the model where the 95 % interval of "
             "their difference on the test rows holds zero.",
             is_sampled(run, contest)
                 ? "a sample of " + report::format_count(rows, "training row") + ", so it could do better"
                 : "the same training rows");
}

void add_overall(report::Page& page, const RunResult& run, const Contest& contest) {
  report::Table table{{"Metric"}};
  const Value linear = contest.linear ? to_value(contest.linear->metrics.overall) : Value();
  const std::string linear_label = std::string("Linear") + (is_constrained(run) ? ", unconstrained" : "") +
                                   (is_sampled(run, contest) ? ", on a sample" : "");
  std::vector<const Value*> columns;
  for (const auto& [column, label] : {std::pair{run.metrics.find("test"), "Test"},
                                      {run.metrics.find("baseline"), "Constant"},
                                      {&linear, linear_label.c_str()},
                                      {run.metrics.find("train"), "Train"}}) {
    if (column == nullptr || !column->is_map() || column->entries().empty()) continue;
    columns.push_back(column);
    table.header.emplace_back(label);
  }
  if (columns.empty()) return;
  if (contest.linear) table.header.emplace_back("Test beside linear");
  for (const auto& entry : columns.front()->entries()) {
    auto& row = table.rows.emplace_back(1, result_label(entry.name));
    for (const Value* column : columns) {
      const Value* value = column->find(entry.name);
      row.emplace_back(report::format_number(
          value == nullptr ? report::kNoValue : value->as_number().value_or(report::kNoValue)));
    }
    if (!contest.linear) continue;
    const auto verdict = contest.linear->verdicts.find(entry.name);
    row.emplace_back(verdict == contest.linear->verdicts.end()
                         ? "–"
                         : std::array{"worse", "tie", "better"}[static_cast<int>(verdict->second)]);
  }
  page.table({"Metrics", baseline_words(run, contest)}, table);
}

void add_confusion(report::Page& page, const Matrix<double>& confusion, const Judged& judged) {
  if (confusion.size() == 0 || confusion.rows() > kMostConfusedClasses) return;
  report::HeatMap map{.columns = report::category_axis("Answer", {}),
                      .rows = report::category_axis("True class", {}),
                      .values = confusion,
                      .colours = {report::Ramp::sequential, 0, std::ranges::max(confusion.flat())},
                      .format = "{:.0f}",
                      .width = confusion.rows() > 12 ? 900 : report::kHalfWidth};
  for (Index i = 0; i < confusion.rows(); ++i) map.rows.categories.push_back(output_name(judged.schema, i));
  for (Index j = 0; j < confusion.cols(); ++j)
    map.columns.categories.push_back(output_name(judged.schema, j));
  page.figure({"Confusion matrix", "Counts of " + judged.name + "."}, map.draw());
}

double value_in(const MetricRow& row, const std::string& name) {
  const auto found = std::ranges::find(row.metrics, name, &Metric::name);
  return found == row.metrics.end() ? report::kNoValue : found->value;
}

/// Metrics for each class, label, target or task.
struct Breakdown {
  const std::vector<MetricRow>& rows;
  std::string noun;
  std::function<std::string(Index)> name;
  std::string plotted;  ///< the metric to draw
};

/// A few rows get bars. Many get points, against their support.
report::Svg draw_breakdown(const Breakdown& part) {
  const bool few = std::ssize(part.rows) <= kMostBars;
  std::vector<std::string> names;
  report::Series series{.style = report::Series::Style::points};
  report::Extent support;
  for (const MetricRow& row : part.rows) {
    support.include(value_in(row, "support"));
    series.data.push_back({few ? static_cast<double>(names.size()) : value_in(row, "support"),
                           value_in(row, part.plotted), report::kNoValue, part.name(row.index)});
    names.push_back(part.name(row.index));
  }
  const std::string label = result_label(part.plotted);
  if (few) return report::RowPlot{.rows = names, .label = label, .series = {series}, .bars = true}.draw();
  using Kind = report::Axis::Kind;
  return report::LinePlot{
      {"Rows of the " + part.noun, support.spans_decades() ? Kind::log : Kind::whole}, {label}, {series}}
      .draw();
}

void add_breakdown(report::Page& page, const Breakdown& part, const Judged& judged) {
  if (part.rows.size() < 2) return;
  page.figure({result_label(part.plotted) + " by " + part.noun, "On the " + judged.name + "."},
              draw_breakdown(part));
  report::Table table{{result_label(part.noun)}};
  // A row without both positives and negatives lacks the metrics of ranking.
  const MetricRow& fullest =
      *std::ranges::max_element(part.rows, {}, [](const MetricRow& row) { return row.metrics.size(); });
  for (const Metric& metric : fullest.metrics) table.header.push_back(result_label(metric.name));
  for (const MetricRow& row : part.rows) {
    auto& cells = table.rows.emplace_back(1, part.name(row.index));
    for (const Metric& metric : fullest.metrics) {
      const double value = value_in(row, metric.name);
      cells.emplace_back(metric.name == "support" ? fmt::format("{:.8g}", value)
                                                  : report::format_number(value));
    }
  }
  page.table({"Metrics by " + part.noun, "On the " + judged.name + "."}, table);
}

}  // namespace

std::optional<Index> class_of_interest(const RunResult& run) {
  const Targets& targets = run.data.train.targets;
  if (targets.problem != Problem::multiclass || targets.classes != 2) return std::nullopt;
  const auto rows = [&](double answer) { return std::ranges::count(targets.values.flat(), answer); };
  return rows(0) < rows(1) ? 0 : 1;
}

void add_metric_section(report::Page& page, const RunResult& run, const Contest& contest) {
  const Judged judged{(run.data.test ? *run.data.test : run.data.train).targets,
                      with_unseen_classes(run.fit.model.schema(), run.data.report.unseen_classes),
                      run.data.test ? "test rows" : "training rows"};
  const Schema& schema = judged.schema;
  const Problem problem = judged.truth.problem;
  Metrics metrics = run.judged;
  page.section("Metrics");
  add_overall(page, run, contest);
  if (metrics.overall.empty()) return;
  (problem == Problem::regression ? add_residual_plots : add_ranking_plots)(page, run, contest);
  add_confusion(page, metrics.confusion, judged);
  const std::string leading = metrics.overall.front().name;
  add_breakdown(page,
                {metrics.by_output, output_noun(problem), [&](Index i) { return output_name(schema, i); },
                 problem == Problem::regression ? leading : "f1"},
                judged);
  for (MetricRow& row : metrics.by_task) {
    std::erase_if(row.metrics, [](const Metric& metric) { return metric.name.ends_with("within_tasks"); });
  }
  add_breakdown(page, {metrics.by_task, "task", [&](Index i) { return task_name(schema, i); }, leading},
                judged);
}

}  // namespace ilsvm
