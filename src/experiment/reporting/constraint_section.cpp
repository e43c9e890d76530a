#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiment/constraint_results.hpp"
#include "experiment/constraint_words.hpp"
#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/text.hpp"

// All of it is drawn from metrics.json, so that a report made later needs no constraint's files.
namespace ilsvm {
namespace {

using report::format_count;

std::string shown_number(const Value& value) {
  return report::format_number(value.as_number().value_or(report::kNoValue));
}

std::string standing_on_test(const Value& test) {
  if (test.is_null()) return "–";
  return test.at("met").flag() ? "met" : fmt::format("missed by {:.3g}", test.at("miss").number());
}

void add_constraint_table(report::Page& page, const RunResult& run) {
  report::Table table{
      {"Constraint", "Bound", "On the training rows", "On the test rows", "Train", "Test", "Dual"}, {}, 4};
  for (const auto& [name, result] : constraint_results(run.metrics)) {
    table.rows.push_back({name,
                          result.at("bound").text() + (result.at("hard").flag() ? "" : ", soft"),
                          {standing_words(result), is_unmet(result)},
                          standing_on_test(result.at("details").at("test")),
                          shown_number(result.at("train")),
                          shown_number(result.at("test")),
                          shown_number(result.at("dual"))});
  }
  page.table(
      {"Constraints",
       "A value is the largest gap, or else the statistic where it is furthest beyond its bound or "
       "nearest to it. Only the training rows are held to a bound, so new rows may miss it. The dual is "
       "the slope of the least objective in the bound."},
      table);
}

/// Such as "6,511 test rows (missed in 5 of 40 cells)".
std::string counted_words(const ConstraintOptions& constraint, const Value& part, const std::string& rows) {
  const bool pairs = !constraint.pairs.empty() || !constraint.pairs_file.empty();
  const std::string noun = rows + (pairs ? " pair" : " row");
  if (part.is_null()) return "no " + noun;
  const std::string counted = format_count(part.at("rows").integer(), noun);
  const Index cells = part.at("cell_count").integer();
  const double broken = part.at("broken").number();
  if (broken == 0 || cells == 1 || constraint.gap_at_most) return counted;
  if (cells == 0) return fmt::format("{} (missed at {} of them)", counted, percent(broken));
  return fmt::format("{} (missed in {} of {})", counted,
                     fmt::group_digits(std::lround(broken * static_cast<double>(cells))),
                     format_count(cells, "cell"));
}

std::string dual_words(const ConstraintOptions& constraint, const Value& result, const Value& metrics) {
  const double dual = result.at("dual").as_number().value_or(0);
  if (is_unmet(result)) return "As it is unmet, its dual shows only how hard the fit pushed.";
  if (dual != 0 && constraint.equals && has_many_limits(constraint))
    return "Its dual is the objective's slope in how far each cell may miss its target.";
  if (dual == 0) return "Its dual is 0: moving the bound a little would leave the objective as it is.";
  // A round step, small beside the value.
  const double size = std::abs(result.at("train").as_number().value_or(0));
  const double step = std::pow(10, std::floor(std::log10(std::max(size, 0.01))) - 1);
  const Value* objective = metrics.find("objective");
  return fmt::format("Its dual says that {} {} bound by {:g} would lower the objective by about {}{}.",
                     dual < 0 ? "raising" : "lowering", has_many_limits(constraint) ? "every" : "the", step,
                     report::format_number(std::abs(dual) * step),
                     objective == nullptr ? "" : ", from " + shown_number(objective->at("total")));
}

}  // namespace

void add_constraint_section(report::Page& page, const RunResult& run) {
  if (constraint_results(run.metrics).empty()) return;
  page.section("Constraints");
  add_constraint_table(page, run);
  const Problem problem = run.fit.model.schema().problem;
  for (const ConstraintOptions& constraint : run.config.options.constraints) {
    const Value* result = run.metrics.at("constraints").find(constraint.name);
    if (result == nullptr) continue;
    const Value& details = result->at("details");
    page.paragraphs(fmt::format(
        "{}: {} It is measured on {}{}. {}", constraint.name, constraint_words(constraint, problem),
        counted_words(constraint, details.at("train"), "training"),
        run.data.test ? " and " + counted_words(constraint, details.at("test"), "test") : "",
        dual_words(constraint, *result, run.metrics)));
    add_constraint_cells(page, constraint, details, problem);
  }
}

}  // namespace ilsvm
