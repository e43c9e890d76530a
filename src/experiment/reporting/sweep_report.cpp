#include "experiment/reporting/sweep_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "experiment/reporting/sweep_view.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

using report::format_count;
using Status = RunRecord::Status;

constexpr Index kMostSummarisedConstraints = 2;

std::string sweep_title(const SweepDesign& design) {
  if (!design.config().report.title.empty()) return design.config().report.title;
  std::string title = "Sweep";
  for (const GridAxis& axis : design.factors().axes) {
    title += (title == "Sweep" ? " over " : " × ") + (axis.key == kVariantFactor ? "variants" : axis.key);
  }
  return title;
}

std::string sweep_subtitle(const SweepDesign& design) {
  std::string subtitle = format_count(design.cells(), "cell");
  for (const GridAxis& axis : design.repetition().axes) {
    subtitle += " × " + format_count(std::ssize(axis.values), axis.key == "seed" ? "seed" : "split");
  }
  const std::string data = data_label(design.cell_config(0).data);
  return data == data_label(design.cell_config(design.cells() - 1).data) ? data + " · " + subtitle : subtitle;
}

/// The constant answer's counterpart of the leading result, if the runs have one.
std::optional<std::string> constant_result(const SweepView& view) {
  if (view.metrics.empty() || !view.metrics.front().starts_with("test.")) return std::nullopt;
  const std::string name = "baseline" + view.metrics.front().substr(std::string_view("test").size());
  return view.results.has(name) ? std::optional(name) : std::nullopt;
}

std::vector<report::Fact> sweep_facts(const SweepView& view) {
  std::vector<report::Fact> facts{
      {"Runs finished",
       fmt::format("{} of {}", view.results.with_status(Status::finished).size(), view.design.runs())}};
  if (view.metrics.empty()) return facts;
  const Estimate best = view.results.estimate(view.anchor, view.metrics.front());
  const Index leaders = std::ssize(view.leading_cells(view.metrics.front()));
  facts.push_back({result_label(view.metrics.front()) + (view.varied.empty() ? ""
                                                         : leaders > 1       ? ", at best"
                                                                             : " of the best cell"),
                   report::format_estimate(best.mean, best.deviation)});
  if (leaders > 1) {
    facts.push_back({"A tie", "among " + format_count(leaders, "cell")});
  } else {
    for (const Setting& setting : view.place(view.anchor, view.varied))
      facts.push_back({"Its " + setting.name, report::shorten(setting.value.summary(), 32)});
  }
  if (const auto name = constant_result(view)) {
    const Estimate constant = view.results.estimate(view.anchor, *name);
    facts.push_back({result_label(*name), report::format_estimate(constant.mean, constant.deviation)});
  }
  return facts;
}

void add_notices(report::Page& page, const SweepResults& results) {
  const Index total = results.design().runs();
  if (const Index failed = std::ssize(results.with_status(Status::failed)); failed > 0) {
    page.notice(
        fmt::format("{} of {} failed. The means leave them out, and the last section gives the reasons.",
                    failed, format_count(total, "run")));
  }
  if (const Index missing = std::ssize(results.with_status(Status::missing)); missing > 0) {
    page.notice(fmt::format("Missing: {} of {}, named in the last section. Run the sweep again to add them.",
                            missing, format_count(total, "run")));
  }
  if (const auto unmet = unmet_notice(results)) page.notice(*unmet + ".");
  if (const auto cut = std::ranges::count(results.runs, "iteration_limit", &RunRecord::termination);
      cut > 0) {
    page.notice(fmt::format("{} of {} reached the limit on iterations before converging.", cut,
                            format_count(total, "run")));
  }
  if (const auto poor = std::ranges::count_if(results.runs,
                                              [](const RunRecord& record) {
                                                return std::ranges::any_of(
                                                    record.warnings, [](const std::string& warning) {
                                                      return warning.starts_with(kNoBetterThanConstant);
                                                    });
                                              });
      poor > 0) {
    page.notice(
        fmt::format("{} of {} did no better than a constant answer.", poor, format_count(total, "run")));
  }
  for (const std::string& caveat : results.manifest.caveats) page.notice(caveat);
  for (const std::string& name : results.design().config().report.metrics) {
    if (!results.has(name) && !results.has("test." + name) && !results.names.empty()) {
      page.notice(fmt::format("report.metrics names {}, which no run has.", name));
    }
  }
}

/// What cross-validation chose in a cell's runs, such as "model.C = 1 (4), model.C = 10 (1)".
std::string choices_in(const SweepResults& results, Index cell) {
  const Index repeats = results.design().repeats();
  std::map<std::string, Index> counts;
  for (Index run = cell * repeats; run < (cell + 1) * repeats; ++run) {
    if (!results.runs[run].selected.empty()) ++counts[describe_settings(results.runs[run].selected)];
  }
  std::string text;
  for (const auto& [choice, count] : counts) {
    text +=
        (text.empty() ? "" : "; ") + choice + (counts.size() > 1 ? " in " + format_count(count, "run") : "");
  }
  return text;
}

void add_choices(report::Page& page, const SweepView& view) {
  report::Table table = table_by_factors(view, view.varied);
  table.header.emplace_back("Chosen");
  ++table.text_columns;
  for (Index cell = 0; cell < std::min(view.design.cells(), kMostListedRows); ++cell) {
    const std::string choices = choices_in(view.results, cell);
    if (!choices.empty()) add_cell_row(table, view.place(cell, view.varied)).emplace_back(choices);
  }
  if (!table.rows.empty())
    page.table({"Selected settings",
                view.design.config().sweep.select == SweepSelection::each_run
                    ? "By cross-validation on each run's training rows, which counts in its seconds to fit."
                    : "By cross-validation on training rows, before the runs."},
               table);
}

void add_unfinished(report::Page& page, const SweepResults& results) {
  report::Table table{{"Run", "State"}, {}, 2};
  for (Index run = 0; run < results.design().runs() && std::ssize(table.rows) < kMostListedRows; ++run) {
    const RunRecord& record = results.runs[run];
    if (record.status == Status::finished) continue;
    table.rows.push_back({results.design().describe_run(run), record.status == Status::failed
                                                                  ? "failed: " + record.error
                                                                  : std::string("missing")});
  }
  if (!table.rows.empty()) page.table({"Unfinished runs"}, table);
}

void add_warnings(report::Page& page, const SweepResults& results) {
  std::map<std::string, std::vector<Index>> runs_with;
  for (Index run = 0; run < results.design().runs(); ++run) {
    for (const std::string& warning : results.runs[run].warnings) runs_with[warning].push_back(run);
  }
  report::Table table{{"Warning", "First in", "Runs"}, {}, 2};
  for (const auto& [warning, runs] : runs_with) {
    if (std::ssize(table.rows) == kMostListedRows) break;
    table.rows.push_back({warning, results.design().describe_run(runs.front()), std::to_string(runs.size())});
  }
  if (!table.rows.empty()) page.table({"Warnings"}, table);
}

}  // namespace

report::Table summary_table(const SweepResults& results) {
  const SweepView view(results);
  report::Table table = table_by_factors(view, view.varied);
  std::vector<std::string> names = view.metrics;
  if (const auto name = constant_result(view)) names.push_back(*name);
  for (const std::string& constraint : results.constraints | std::views::take(kMostSummarisedConstraints)) {
    const std::string test = constraint_result(constraint, "test");
    const std::string name = results.has(test) ? test : constraint_result(constraint, "train");
    if (!std::ranges::contains(names, name)) names.push_back(name);
  }
  for (const char* name : {"active_features", "seconds.fit"}) {
    if (view.worth_showing(name)) names.emplace_back(name);
  }
  std::vector<std::vector<Index>> best(names.size());
  for (std::size_t j = 0; j < view.metrics.size() && !view.varied.empty(); ++j) {
    if (names[j].starts_with("test.") || names[j].starts_with("train."))
      best[j] = view.leading_cells(names[j]);
  }
  table.header.emplace_back("Runs");
  for (const std::string& name : names) table.header.push_back(result_label(name));
  for (Index cell = 0; cell < std::min(view.design.cells(), kMostListedRows); ++cell) {
    auto& row = add_cell_row(table, view.place(cell, view.varied));
    const Index unmet = results.unmet_runs(cell);
    row.emplace_back(std::to_string(results.estimate(cell, "seconds.fit").count) +
                         (unmet > 0 ? fmt::format(" ({} UNMET)", unmet) : ""),
                     unmet > 0);
    for (std::size_t j = 0; j < names.size(); ++j) {
      const Estimate estimate = results.estimate(cell, names[j]);
      row.push_back(contender_cell(report::format_estimate(estimate.mean, estimate.deviation),
                                   std::ranges::binary_search(best[j], cell), std::ssize(best[j])));
    }
  }
  return table;
}

report::Page sweep_page(const SweepResults& results) {
  const SweepView view(results);
  report::Page page(sweep_title(view.design), sweep_subtitle(view.design));
  page.paragraphs(view.design.config().report.notes);
  page.facts(sweep_facts(view));
  add_notices(page, results);
  if (!view.metrics.empty()) {
    add_published_section(page, view);
    page.section("Results");
    page.table(
        {"Summary", fmt::format("Mean ± standard deviation, with a clear best in bold. Cells tie with the "
                                "best mean if they equal it, or if the 95 % interval of their paired "
                                "differences from it holds zero. summary.csv has {}.",
                                view.design.cells() > kMostListedRows ? "the other cells" : "every result")},
        summary_table(results));
    add_choices(page, view);
    add_constraint_sections(page, view);
    add_factor_sections(page, view);
    add_difference_section(page, view);
  }
  page.section("Runs");
  add_unfinished(page, results);
  add_warnings(page, results);
  page.listing("The sweep's config", to_yaml(view.design.config()));
  return page;
}

}  // namespace ilsvm
