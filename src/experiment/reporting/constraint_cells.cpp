#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "experiment/constraint_results.hpp"
#include "experiment/constraint_words.hpp"
#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

/// A cell of a constraint, as metrics.json lists it.
struct ShownCell {
  std::string group;
  std::string output;
  double rows;
  double value;
  double least;
  double most;
  double miss;

  double nearest_bound() const {
    return std::isnan(most) || std::abs(value - least) < std::abs(value - most) ? least : most;
  }
  std::string bound() const {
    if (least == most) return report::format_number(least);
    if (std::isnan(least)) return std::isnan(most) ? "–" : "≤ " + report::format_number(most);
    if (std::isnan(most)) return "≥ " + report::format_number(least);
    return report::format_number(least) + " to " + report::format_number(most);
  }
};

/// Those of the training rows or of the test rows.
struct ShownCells {
  explicit ShownCells(const Value& part) {
    if (part.is_null()) return;
    count = part.at("cell_count").integer();
    for (const Value& cell : part.at("cells").items()) {
      const auto text = [&](const char* key) { return cell.find(key) ? cell.at(key).text() : ""; };
      const auto number = [&](const char* key) {
        return cell.find(key) ? cell.at(key).as_number().value_or(report::kNoValue) : report::kNoValue;
      };
      listed.push_back({text("group"), text("class"), number("rows"), number("value"), number("at_least"),
                        number("at_most"), number("miss")});
    }
  }

  bool complete() const { return std::ssize(listed) == count; }
  /// NaN if the cell is not among these.
  double value_of(const ShownCell& cell) const {
    const auto same = std::ranges::find_if(
        listed, [&](const ShownCell& own) { return own.group == cell.group && own.output == cell.output; });
    return same == listed.end() ? report::kNoValue : same->value;
  }

  std::vector<ShownCell> listed;
  Index count = 0;
};

class CellFigures {
 public:
  CellFigures(const ConstraintOptions& constraint, const Value& details, Problem problem)
      : constraint_(constraint), train_(details.at("train")), test_(details.at("test")) {
    std::set<std::string> outputs;
    for (const ShownCell& cell : train_.listed) outputs.insert(cell.output);
    several_outputs_ = outputs.size() > 1;
    noun_ = constraint.by.empty() ? output_noun(problem)
            : several_outputs_    ? constraint.by + " and " + output_noun(problem)
                                  : constraint.by;
  }

  void add_to(report::Page& page) const {
    if (train_.count < 2) return;
    const std::string title = constraint_.name + " by " + noun_;
    if (train_.count <= kFewConstraintCells) {
      page.figure({title, line_words()}, draw_rows());
      page.table({title}, table());
      return;
    }
    const std::string drawn =
        train_.complete() && test_.complete()
            ? "A point for each cell. "
            : "A point for each of the worst cells, and for an even spread of the others. ";
    page.figure({title, drawn + (has_many_limits(constraint_) ? "The diagonal is the bound." : line_words())},
                draw_points());
    page.table(
        {title, fmt::format("The {} of the {} that are furthest beyond the bound on the training rows, or "
                            "nearest to it.",
                            kFewConstraintCells, report::format_count(train_.count, "cell"))},
        table());
  }

 private:
  std::string name_of(const ShownCell& cell) const {
    if (constraint_.by.empty()) return cell.output;
    return several_outputs_ ? cell.group + ", " + cell.output : cell.group;
  }

  bool draws_gap() const { return constraint_.gap_at_most && !several_outputs_; }

  /// The bounds that all cells share. A gap is set evenly about the training rows' values.
  std::vector<double> lines() const {
    std::vector<double> found;
    if (!has_many_limits(constraint_)) found = {train_.listed.front().least, train_.listed.front().most};
    std::erase_if(found, [](double bound) { return std::isnan(bound); });
    if (!draws_gap()) return found;
    report::Extent values;
    for (const ShownCell& cell : train_.listed) values.include(cell.value);
    for (const double side : {-0.5, 0.5})
      found.push_back(std::midpoint(values.least, values.most) + side * *constraint_.gap_at_most);
    return found;
  }

  std::string line_words() const {
    if (draws_gap())
      return "The dashed lines are as far apart as the gap may be. Only their distance counts, not their "
             "place.";
    return lines().empty() ? "" : "A dashed line is a bound.";
  }

  report::Svg draw_rows() const {
    using Style = report::Series::Style;
    report::RowPlot plot{.label = result_label(constraint_.of),
                         .series = {{"train", {}, 0, Style::points}, {"test", {}, 1, Style::points}},
                         .references = lines()};
    report::Series bounds{"bound", {}, 6, Style::hollow_points};
    for (const ShownCell& cell : train_.listed) {
      const auto place = static_cast<double>(plot.rows.size());
      plot.rows.push_back(report::shorten(name_of(cell), 32));
      plot.series[0].data.push_back({place, cell.value});
      plot.series[1].data.push_back({place, test_.value_of(cell)});
      bounds.data.push_back({place, cell.least});
      if (cell.most != cell.least) bounds.data.push_back({place, cell.most});
    }
    if (has_many_limits(constraint_)) plot.series.push_back(bounds);
    return plot.draw();
  }

  /// Against their own bounds or else, since small groups stray most, against their sizes.
  report::Svg draw_points() const {
    const bool by_bound = has_many_limits(constraint_);
    report::LinePlot plot{.x = {by_bound ? "Bound" : "Rows in the group"},
                          .y = {result_label(constraint_.of)},
                          .diagonal = by_bound,
                          .height = 380,
                          .references = by_bound ? std::vector<double>() : lines()};
    report::Extent places;
    for (const auto& [cells, name, colour] : {std::tuple{&test_, "test", 1}, {&train_, "train", 0}}) {
      report::Series series{name, {}, colour, report::Series::Style::points};
      for (const ShownCell& cell : cells->listed) {
        series.data.push_back(
            {by_bound ? cell.nearest_bound() : cell.rows, cell.value, report::kNoValue, name_of(cell)});
        places.include(series.data.back().place);
      }
      plot.series.push_back(std::move(series));
    }
    if (!by_bound) plot.x.kind = places.spans_decades() ? report::Axis::Kind::log : report::Axis::Kind::whole;
    return plot.draw();
  }

  report::Table table() const {
    const bool bounded = constraint_.equals || constraint_.at_least || constraint_.at_most;
    const bool tested = test_.count > 0 && test_.complete();
    report::Table table{{noun_, "Rows", "Train"}};
    if (tested) table.header.emplace_back("Test");
    if (bounded) table.header.insert(table.header.end(), {"Bound", "Miss"});
    for (Index i = 0; i < std::min(train_.count, kFewConstraintCells); ++i) {
      const ShownCell& cell = train_.listed[i];
      auto& row = table.rows.emplace_back(std::vector<report::TableCell>{
          name_of(cell), fmt::format("{:.0f}", cell.rows), report::format_number(cell.value)});
      if (tested) row.emplace_back(report::format_number(test_.value_of(cell)));
      if (bounded)
        row.insert(row.end(), {cell.bound(), cell.miss > 0 ? report::format_number(cell.miss) : "–"});
    }
    return table;
  }

  const ConstraintOptions& constraint_;
  ShownCells train_;
  ShownCells test_;
  bool several_outputs_ = false;
  std::string noun_;
};

}  // namespace

void add_constraint_cells(report::Page& page, const ConstraintOptions& constraint, const Value& details,
                          Problem problem) {
  CellFigures(constraint, details, problem).add_to(page);
}

}  // namespace ilsvm
