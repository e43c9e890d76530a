#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiment/reporting/sweep_plots.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kMostKeyPairs = 3;

/// The pairs among `factors` that a heat map can show.
std::vector<std::pair<Index, Index>> key_pairs(const SweepView& view, std::vector<Index> factors) {
  std::erase_if(factors, [&](Index number) { return view.factor(number).key == kVariantFactor; });
  std::ranges::stable_partition(factors, [&](Index number) { return has_numbers(view.factor(number)); });
  std::vector<std::pair<Index, Index>> pairs;
  for (std::size_t second = 1; second < factors.size(); ++second) {
    for (std::size_t first = 0; first < second && pairs.size() < kMostKeyPairs; ++first) {
      pairs.emplace_back(factors[first], factors[second]);
    }
  }
  return pairs;
}

void add_plots_against(report::Page& page, const SweepView& view, Index factor) {
  std::vector<std::string> drawn_dashed;
  for (const std::string& name : view.metrics) {
    const std::string on_training = name.starts_with("test.") ? "train." + name.substr(5) : "";
    const Quantity training = mean_of(view, on_training);
    if (std::ranges::contains(drawn_dashed, name)) continue;
    const auto add = name == view.metrics.front() ? add_panels_against : add_plot_against;
    add(page, view, factor, mean_of(view, name), view.results.has(on_training) ? &training : nullptr);
    drawn_dashed.push_back(on_training);
  }
  for (const char* name :
       {"active_features", "unweighted.kl", "unweighted.likelihood", "unweighted.margin", "seconds.fit"}) {
    if (view.worth_showing(name)) add_plot_against(page, view, factor, mean_of(view, name));
  }
}

Quantity difference_of(const SweepView& view, const std::string& name) {
  return {.label = result_label(name) + ", difference",
          .of =
              [&view, name](Index cell) {
                const Estimate estimate = view.results.difference(cell, name);
                return report::Datum{.value = estimate.mean, .error = estimate.margin()};
              },
          .is_difference = true};
}

report::Table difference_table(const SweepView& view) {
  report::Table table = table_by_factors(view, view.varied);
  table.header.emplace_back("Pairs");
  for (const std::string& name : view.metrics) table.header.push_back(result_label(name));
  for (Index cell = 0; cell < std::min(view.design.cells(), kMostListedRows); ++cell) {
    const Index pairs = view.results.difference(cell, view.metrics.front()).count;
    if (pairs == 0) continue;
    auto& row = add_cell_row(table, view.place(cell, view.varied));
    row.emplace_back(std::to_string(pairs));
    for (const std::string& name : view.metrics) {
      const Estimate difference = view.results.difference(cell, name);
      row.emplace_back(
          (difference.mean > 0 ? "+" : "") + report::format_estimate(difference.mean, difference.margin()),
          std::abs(difference.mean) > difference.margin());
    }
  }
  return table;
}

}  // namespace

void add_factor_sections(report::Page& page, const SweepView& view) {
  for (const auto& [columns, rows] : key_pairs(view, view.varied)) {
    page.section(view.factor(columns).key + " and " + view.factor(rows).key);
    for (const std::string& name : view.metrics)
      add_heat_maps(page, view, columns, rows, mean_of(view, name));
    if (view.worth_showing("active_features")) {
      add_heat_maps(page, view, columns, rows, mean_of(view, "active_features"));
    }
  }
  for (const Index factor : view.varied) {
    // Beside a grid, a few variants are already the series of its plots.
    const GridAxis& axis = view.factor(factor);
    if (axis.key == kVariantFactor && view.varied.size() > 1 && axis.values.size() <= kMostSeries) continue;
    page.section("By " + axis.key);
    add_plots_against(page, view, factor);
    page.paragraphs(
        "The terms are those of the last iteration, without their weights: the objective is beta × (KL + "
        "likelihood) + |mu|² / 2 + C × margin, where the likelihood term is the expected negative "
        "log-likelihood and the margin term is the sum of the losses.");
  }
}

void add_difference_section(report::Page& page, const SweepView& view) {
  const std::vector<Setting>& baseline = view.design.baseline();
  const report::Table table = difference_table(view);
  if (table.rows.empty()) return;
  page.section("Paired differences");
  page.paragraphs(fmt::format(
      "Each run minus the baseline's run ({}) with the same seed, split and other settings. Intervals are "
      "Student's, at 95 %, each taken on its own. They show how results vary between these repeats: not how "
      "they would vary with new test rows, and too narrowly if splits share rows.",
      describe_settings(baseline)));
  std::vector<Index> unpaired = view.varied;
  std::erase_if(unpaired, [&](Index f) {
    return std::ranges::count(baseline, view.factor(f).key, &Setting::name) > 0;
  });
  const auto pairs = key_pairs(view, unpaired);
  const auto numeric = std::ranges::find_if(unpaired, [&](Index f) { return has_numbers(view.factor(f)); });
  const Index along = numeric == unpaired.end() ? view.varied.front() : *numeric;
  for (const std::string& name : view.metrics) {
    add_plot_against(page, view, along, difference_of(view, name));
    if (!pairs.empty()) add_heat_maps(page, view, pairs[0].first, pairs[0].second, difference_of(view, name));
  }
  page.table({"Differences from " + describe_settings(baseline),
              "Mean ± half the width of the interval. Bold where the interval excludes zero."},
             table);
}

}  // namespace ilsvm
