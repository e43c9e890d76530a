#include <fmt/core.h>

#include <functional>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/sweep/design.hpp"
#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostPoints = 500;
constexpr Index kMostPlottedCells = 24;

struct Term {
  std::string title;
  std::string explanation;
  std::function<double(const Iteration&)> of;
};

/// Each term has a plot of its own, since they differ by orders of magnitude and may be negative.
void add_term(report::Page& page, const std::vector<Iteration>& trace, const Term& term) {
  if (std::ranges::all_of(trace, [&](const Iteration& step) { return term.of(step) == 0; })) return;
  const Index last = std::ssize(trace) - 1;
  const Index points = std::min(last + 1, kMostPoints);
  report::Series series;
  for (Index i = 0; i < points; ++i) {
    const Iteration& step = trace[i * last / std::max<Index>(points - 1, 1)];
    series.data.push_back({static_cast<double>(step.number), term.of(step)});
  }
  report::LinePlot plot{.x = {"Iteration", report::Axis::Kind::whole},
                        .y = {term.title},
                        .series = {series},
                        .width = report::kThirdWidth,
                        .height = 150};
  plot.choose_vertical_scale();
  page.figure({term.title, term.explanation}, plot.draw());
}

void add_selection(report::Page& page, const Selection& selection) {
  const std::string label = result_label(selection.metric);
  report::Table table{{"Settings", label}};
  report::RowPlot plot{.label = label, .series = {{"", {}, 0}}};
  const Index leaders = 1 + std::ranges::count_if(selection.cells, &CellScore::tied);
  for (Index i = 0; i < std::ssize(selection.cells); ++i) {
    const CellScore& cell = selection.cells[i];
    plot.rows.push_back(describe_settings(cell.settings));
    plot.series[0].data.push_back({static_cast<double>(i), cell.mean, cell.deviation});
    table.rows.push_back({plot.rows.back() + (i == selection.best ? " (chosen)" : ""),
                          contender_cell(report::format_estimate(cell.mean, cell.deviation),
                                         i == selection.best || cell.tied, leaders)});
  }
  page.section("Selection");
  const report::Caption caption{
      "Cross-validation",
      fmt::format("Mean and standard deviation over {} folds of the training rows.", selection.folds)};
  page.table({caption.title,
              caption.explanation + (leaders > 1 ? " The folds do not tell the tied cells from the best mean."
                                                 : " The best is in bold.")},
             table);
  if (std::ssize(selection.cells) <= kMostPlottedCells) page.figure(caption, plot.draw());
}

}  // namespace

void add_training_section(report::Page& page, const RunResult& run) {
  if (const Value* selection = run.metrics.find("selection"); selection != nullptr && selection->is_map()) {
    add_selection(page, to_selection(*selection));
  }
  page.section("Training");
  const std::vector<Term> terms{
      {"Objective", "The sum of the terms that follow.",
       [](const Iteration& i) { return i.objective.total(); }},
      {"KL term", "beta × KL(q || prior)", [](const Iteration& i) { return i.objective.kl; }},
      {"Likelihood term", "−beta × E[log p(X | Z, W)]",
       [](const Iteration& i) { return i.objective.likelihood; }},
      {"Weight term", "|mu|² / 2", [](const Iteration& i) { return i.objective.weights; }},
      {"Margin term",
       is_constrained(run) ? "C × the sum of the losses, and any soft constraints' costs"
                           : "C × the sum of the losses",
       [](const Iteration& i) { return i.objective.margin; }},
      {"Features in use", "On in some row of Z, and off in another.",
       [](const Iteration& i) { return static_cast<double>(i.active_features); }}};
  for (const Term& term : terms) add_term(page, run.fit.summary.trace, term);
}

}  // namespace ilsvm
