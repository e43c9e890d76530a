#include <fmt/core.h>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "explain/curves.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostCurves = 5;

using Style = report::Series::Style;

report::Series curve_series(std::string name, const explain::Curve& curve, Index colour, Style style) {
  report::Series series{report::shorten(name, 24), {}, colour, style};
  for (const auto& [x, y, error] : curve)
    series.data.push_back({x, y, error > 0 ? 2 * error : report::kNoValue});
  return series;
}

/// The classes or labels that can be ranked, by their ROC AUC. Of many, an even spread from best to worst.
std::vector<Index> spread_of_outputs(const Metrics& metrics, bool& some_left_out) {
  std::vector<std::pair<double, Index>> ranked;
  for (const MetricRow& row : metrics.by_output) {
    const auto area = std::ranges::find(row.metrics, "roc_auc", &Metric::name);
    if (area != row.metrics.end()) ranked.emplace_back(-area->value, row.index);
  }
  std::ranges::sort(ranked);
  const Index count = std::min(std::ssize(ranked), kMostCurves);
  some_left_out = count < std::ssize(ranked);
  std::vector<Index> outputs;
  for (Index i = 0; i < count; ++i)
    outputs.push_back(ranked[i * (std::ssize(ranked) - 1) / std::max<Index>(count - 1, 1)].second);
  return outputs;
}

/// That of the plotted class, which need not be the one that the overall metric takes as positive.
std::string precision_words(const Metrics& metrics, Index output) {
  const auto row = std::ranges::find(metrics.by_output, output, &MetricRow::index);
  if (row == metrics.by_output.end()) return "";
  const auto precision = std::ranges::find(row->metrics, "average_precision", &Metric::name);
  if (precision == row->metrics.end()) return "";
  return " Its average precision is " + report::format_number(precision->value) + ".";
}

void add_calibration_plot(report::Page& page, const Model& model, const Contest& contest,
                          std::optional<Index> binary) {
  const explain::Curve curve =
      explain::calibration_curve(contest.data.targets, model.probabilities(contest.scores), binary);
  const report::LinePlot plot{.x = {"Probability given"},
                              .y = {"Share that came true"},
                              .series = {curve_series("", curve, 0, Style::solid)},
                              .diagonal = true,
                              .covered = {0, 1}};
  const std::string subject = binary ? output_name(model.schema(), *binary)
                              : model.schema().problem == Problem::multiclass ? "the likeliest class"
                                                                              : "each label";
  page.figure({"Calibration", fmt::format("For the probability of {}, on {}. If it is right, the bars should "
                                          "nearly all reach the diagonal.",
                                          subject, contest.name)},
              plot.draw());
}

}  // namespace

void add_ranking_plots(report::Page& page, const RunResult& run, const Contest& contest) {
  const Model& model = run.fit.model;
  const Schema& schema = model.schema();
  const std::optional<Index> binary = class_of_interest(run);
  bool some_left_out = false;
  const std::vector<Index> outputs =
      binary ? std::vector{*binary} : spread_of_outputs(run.judged, some_left_out);
  report::LinePlot roc{.x = {"False positive rate"}, .y = {"True positive rate"}, .diagonal = true};
  report::LinePlot precision{.x = {"Recall"}, .y = {"Precision"}, .covered = {0, 1}};
  const auto add = [&](const std::string& name, const Matrix<double>& scores, Index output, Style style) {
    const explain::RankingCurves curves = explain::ranking_curves(contest.data.targets, scores, output);
    if (curves.roc.empty()) return;
    // As in the effects, a class has a colour of its own if there are enough.
    const bool own_colour = outputs.size() > 1 && scores.cols() <= std::ssize(report::kSeriesColours);
    const Index colour = own_colour ? output : std::ssize(roc.series);
    roc.series.push_back(curve_series(name, curves.roc, colour, style));
    auto& data =
        precision.series.emplace_back(curve_series(name, curves.precision_recall, colour, style)).data;
    data.insert(data.begin(), {0, data.front().value});
  };
  const bool single = outputs.size() == 1;
  for (const Index output : outputs)
    add(single ? model_label(model.options().model.type) : output_name(schema, output), contest.scores,
        output, Style::curve);
  if (single && contest.linear)
    add(model_label(ModelType::svm), contest.linear->scores, outputs[0], Style::dashed_curve);
  if (!roc.series.empty()) {
    const std::string subject =
        single ? fmt::format("the {} {}", output_noun(schema.problem), output_name(schema, outputs[0]))
        : some_left_out ? report::format_count(kMostCurves, output_noun(schema.problem)) +
                              ", spread from the best ranked to the worst"
                        : "each " + output_noun(schema.problem);
    const std::string explanation = fmt::format("For {}, on {}.", subject, contest.name);
    page.figure({"ROC curve", explanation + " The diagonal is chance."}, roc.draw());
    page.figure(
        {"Precision and recall", explanation + (single ? precision_words(run.judged, outputs[0]) : "")},
        precision.draw());
  }
  if (explain::has_probabilities(model)) add_calibration_plot(page, model, contest, binary);
}

}  // namespace ilsvm
