#include "experiment/reporting/sweep_view.hpp"

#include <algorithm>
#include <cmath>

#include "experiment/reporting/wording.hpp"
#include "ilsvm/metrics.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

std::vector<std::string> leading_metrics(const SweepResults& results) {
  std::vector<std::string> names = results.design().config().report.metrics;
  for (std::string& name : names) {
    if (!results.has(name)) name = "test." + name;
  }
  std::erase_if(names, [&](const std::string& name) { return !results.has(name); });
  for (const std::string rows : {"test.", "train."}) {
    if (!names.empty()) break;
    names = main_metrics([&](const std::string& metric) { return results.has(rows + metric); });
    for (std::string& name : names) name.insert(0, rows);
  }
  if (names.empty() && results.has("active_features")) names.emplace_back("active_features");
  return names;
}

}  // namespace

SweepView::SweepView(const SweepResults& sweep)
    : results(sweep), design(sweep.design()), metrics(leading_metrics(sweep)) {
  for (Index number = 0; number < std::ssize(design.factors().axes); ++number) {
    if (factor(number).values.size() > 1) varied.push_back(number);
  }
  if (!metrics.empty()) anchor = best_cell(metrics.front());
}

bool SweepView::worth_showing(const std::string& name) const {
  if (std::ranges::contains(metrics, name)) return false;
  for (Index run = 0; run < design.runs(); ++run) {
    if (std::abs(results.number(run, name)) > 0) return true;
  }
  return false;
}

Index SweepView::best_cell(const std::string& name) const {
  const std::string last_part = name.substr(name.find('.') + 1);
  const double sign = lower_is_better(last_part) || name.starts_with("seconds.") ? -1 : 1;
  Index best = -1;
  double best_score = -std::numeric_limits<double>::infinity();
  for (Index cell = 0; cell < design.cells(); ++cell) {
    if (const double score = sign * results.estimate(cell, name).mean; score > best_score) {
      best = cell;
      best_score = score;
    }
  }
  return best;
}

std::vector<Index> SweepView::leading_cells(const std::string& name) const {
  const Index best = best_cell(name);
  const auto shown = [&](Index cell) { return report::format_number(results.estimate(cell, name).mean); };
  std::vector<Index> cells;
  for (Index cell = 0; best >= 0 && cell < design.cells(); ++cell) {
    if (shown(cell) == shown(best) || results.difference(cell, best, name).may_be_zero())
      cells.push_back(cell);
  }
  return cells;
}

std::vector<Setting> SweepView::place(Index cell, const std::vector<Index>& which) const {
  const std::vector<Setting> all = design.factors().settings(cell);
  std::vector<Setting> settings;
  for (const Index number : which) settings.push_back(all[number]);
  return settings;
}

report::Table table_by_factors(const SweepView& view, const std::vector<Index>& which) {
  report::Table table{.text_columns = std::ssize(which)};
  for (const Index number : which) {
    const std::string& key = view.factor(number).key;
    table.header.push_back(key == kVariantFactor ? "Variant" : key);
  }
  return table;
}

std::vector<report::TableCell>& add_cell_row(report::Table& table, const std::vector<Setting>& place) {
  auto& row = table.rows.emplace_back();
  for (const Setting& setting : place) row.emplace_back(setting.value.summary());
  return row;
}

std::optional<std::vector<Setting>> published_place(const SweepDesign& design, const PublishedRow& row) {
  std::vector<Setting> given = row.place;
  given.push_back({std::string(kVariantFactor), row.name});
  if (design.config().sweep.variants.empty() && row.place.empty()) given.push_back({"model.type", row.name});
  std::vector<Setting> place;
  for (const auto& [key, values] : design.factors().axes) {
    const auto setting = std::ranges::find(given, key, &Setting::name);
    if (setting == given.end()) continue;
    if (!std::ranges::contains(values, setting->value)) return std::nullopt;
    place.push_back(*setting);
  }
  if (place.empty()) return std::nullopt;
  return place;
}

}  // namespace ilsvm
