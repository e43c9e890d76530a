#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiment/constraint_words.hpp"
#include "experiment/reporting/sweep_plots.hpp"
#include "experiment/reporting/sweep_report.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

std::optional<ConstraintOptions> constraint_in(const SweepView& view, Index cell, const std::string& name) {
  const std::vector<ConstraintOptions> all = view.design.cell_config(cell).options.constraints;
  const auto found = std::ranges::find(all, name, &ConstraintOptions::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

/// One constraint, over the cells of a sweep.
class SweptConstraint {
 public:
  SweptConstraint(const SweepView& view, const std::string& name) : view_(view), name_(name) {
    // Plots pass through the anchor, so it must be a cell that has the constraint.
    for (Index cell = 0; !has(view_.anchor) && cell < view.design.cells(); ++cell) view_.anchor = cell;
    options_ = constraint_in(view, view_.anchor, name);
  }

  void add_to(report::Page& page) const {
    page.section("Constraint " + name_);
    for (const Index factor : view_.varied) {
      if (!follows(factor)) continue;
      for (const std::string& measure : measures()) {
        const Quantity test = quantity("test" + measure);
        const Quantity train = quantity("train" + measure);
        const bool tested = view_.results.has(test.result);
        add_trade_off(page, view_, factor, tested ? test : train, mean_of(view_, view_.metrics.front()));
        add_plot_against(page, view_, factor, tested ? test : train, tested ? &train : nullptr);
      }
      add_plot_against(page, view_, factor, quantity("dual"));
    }
    page.table(
        {"Constraint " + name_,
         "Mean ± standard deviation. Met counts the runs that meet the bound on their training rows. The "
         "dual is the slope of the least objective in the bound, and is 0 where that does not bind."},
        table());
  }

 private:
  Quantity quantity(const std::string& part) const { return mean_of(view_, constraint_result(name_, part)); }
  Estimate estimate(Index cell, const std::string& part) const {
    return view_.results.estimate(cell, constraint_result(name_, part));
  }
  bool has(Index cell) const { return estimate(cell, "met").count > 0; }

  /// Whether the factor changes the constraint, be it by a key of its own or as a variant. One that only
  /// removes it gives no curve.
  bool follows(Index factor) const {
    const auto& [key, values] = view_.factor(factor);
    return std::ranges::any_of(values, [&, &key = key](const Value& value) {
      const auto other = constraint_in(view_, view_.design.moved(view_.anchor, {{key, value}}), name_);
      return other && other != options_;
    });
  }

  /// The endings of the results that show how well it holds. A slope's value is only its worst row's.
  std::vector<std::string> measures() const {
    if (options_ && has_many_limits(*options_)) return {"_miss"};
    if (options_ && options_->of == "slope") return {"", "_broken"};
    return {""};
  }

  report::Table table() const {
    report::Table table = table_by_factors(view_, view_.varied);
    std::vector<std::string> parts;
    for (const std::string& measure : measures())
      parts.insert(parts.end(), {"train" + measure, "test" + measure});
    parts.emplace_back("dual");
    table.header.emplace_back("Met");
    for (const std::string& part : parts) table.header.push_back(result_label(part));
    table.header.push_back(result_label(view_.metrics.front()));
    for (Index cell = 0; cell < std::min(view_.design.cells(), kMostListedRows); ++cell) {
      auto& row = add_cell_row(table, view_.place(cell, view_.varied));
      const Estimate met = estimate(cell, "met");
      const bool unmet = view_.results.unmet_runs(cell, name_) > 0;
      row.emplace_back(!has(cell)
                           ? "–"
                           : fmt::format("{}{} of {}", unmet ? "UNMET: " : "",
                                         std::lround(met.mean * static_cast<double>(met.count)), met.count),
                       unmet);
      const auto add = [&](const Estimate& one) {
        row.emplace_back(report::format_estimate(one.mean, one.deviation));
      };
      for (const std::string& part : parts) add(estimate(cell, part));
      add(view_.results.estimate(cell, view_.metrics.front()));
    }
    return table;
  }

  SweepView view_;
  std::string name_;
  std::optional<ConstraintOptions> options_;  ///< at the anchor
};

}  // namespace

std::optional<std::string> unmet_notice(const SweepResults& results) {
  Index runs = 0;
  std::vector<std::string> names;
  for (const RunRecord& record : results.runs) {
    runs += record.unmet.empty() ? 0 : 1;
    for (const std::string& name : record.unmet) {
      if (!std::ranges::contains(names, name)) names.push_back(name);
    }
  }
  if (runs == 0) return std::nullopt;
  return fmt::format("{} of {} left a hard constraint unmet ({}); the means include them", runs,
                     report::format_count(results.design().runs(), "run"), fmt::join(names, ", "));
}

void add_constraint_sections(report::Page& page, const SweepView& view) {
  for (const std::string& name : view.results.constraints) SweptConstraint(view, name).add_to(page);
}

}  // namespace ilsvm
