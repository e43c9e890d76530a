#include <algorithm>

#include "experiment/reporting/sweep_view.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kMostPlottedRows = 40;

/// A published row, a cell of ours, or both.
struct Comparison {
  std::string name;
  const PublishedRow* published = nullptr;
  Index cell = -1;

  report::Datum theirs(const std::string& metric) const {
    if (published == nullptr) return {.value = report::kNoValue};
    const auto found = std::ranges::find(published->values, metric, &PublishedValue::metric);
    if (found == published->values.end()) return {.value = report::kNoValue};
    return {.value = found->mean, .error = found->deviation.value_or(report::kNoValue)};
  }

  report::Datum ours(const SweepResults& results, const std::string& metric) const {
    const Estimate estimate = cell < 0 ? Estimate{} : results.estimate(cell, metric);
    return {.value = estimate.mean, .error = estimate.deviation};
  }
};

/// The published rows in their order, each beside every cell that it matches, and then our other cells.
std::vector<Comparison> comparisons_of(const SweepView& view) {
  const SweepDesign& design = view.design;
  const auto cell_name = [&](Index cell) {
    return design.factors().empty() ? "ilsvm" : describe_settings(design.factors().settings(cell));
  };
  std::vector<Comparison> comparisons;
  std::vector<bool> compared(design.cells());
  for (const PublishedRow& row : design.config().report.published) {
    const auto place = published_place(design, row);
    if (!place) comparisons.push_back({row.name, &row});
    for (Index cell = 0; place && cell < design.cells(); ++cell) {
      if (design.moved(cell, *place) != cell) continue;
      comparisons.push_back({cell_name(cell), &row, cell});
      compared[cell] = true;
    }
  }
  for (Index cell = 0; cell < design.cells() && compared.size() <= kMostPlottedRows; ++cell) {
    if (!compared[cell]) comparisons.push_back({cell_name(cell), nullptr, cell});
  }
  return comparisons;
}

std::vector<std::string> published_metrics(const std::vector<PublishedRow>& rows) {
  std::vector<std::string> metrics;
  for (const PublishedRow& row : rows) {
    for (const PublishedValue& value : row.values) {
      if (!std::ranges::contains(metrics, value.metric)) metrics.push_back(value.metric);
    }
  }
  return metrics;
}

}  // namespace

void add_published_section(report::Page& page, const SweepView& view) {
  const std::vector<std::string> metrics = published_metrics(view.design.config().report.published);
  if (metrics.empty()) return;
  const std::vector<Comparison> comparisons = comparisons_of(view);
  report::Table table{.header = {"Method"}};
  std::vector<std::string> names;
  for (const Comparison& comparison : comparisons) {
    names.push_back(comparison.name);
    table.rows.push_back({comparison.name});
  }
  std::vector<report::RowPlot> plots;
  for (const std::string& metric : metrics) {
    const std::string label = result_label(metric);
    table.header.insert(table.header.end(), {label + ", published", label + ", ours"});
    auto& plot = plots.emplace_back(report::RowPlot{
        names, label, {{"published", {}, 1, report::Series::Style::hollow_points}, {"ours", {}, 0}}});
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
      const std::array pair{comparisons[i].theirs(metric), comparisons[i].ours(view.results, metric)};
      for (std::size_t side = 0; side < pair.size(); ++side) {
        table.rows[i].emplace_back(report::format_estimate(pair[side].value, pair[side].error));
        plot.series[side].data.push_back(
            {static_cast<double>(i), pair[side].value, pair[side].error, names[i]});
      }
    }
  }
  page.section("Beside the published values");
  page.table({"Published and ours", "Mean ± standard deviation. The published values come from the config."},
             table);
  if (comparisons.size() > kMostPlottedRows) return;
  for (const report::RowPlot& plot : plots) page.figure({plot.label + ", published and ours"}, plot.draw());
}

}  // namespace ilsvm
