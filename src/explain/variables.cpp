#include "explain/variables.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <numeric>
#include <set>

#include "data/counters.hpp"
#include "data/input_names.hpp"

namespace ilsvm::explain {
namespace {

/// The row's level. A level that training never saw has no indicator, and counts as a gap.
float level_at(const Rows& rows, Index row, Range span) {
  const auto [values, inputs] = rows.row(row);
  const auto place = [&, &inputs = inputs](Index input) {
    return rows.sparse() ? std::ranges::lower_bound(inputs, input) - inputs.begin() : input;
  };
  for (Index j = place(span.begin), end = place(span.end); j < end; ++j) {
    if (values[j] == 1) return static_cast<float>((rows.sparse() ? inputs[j] : j) - span.begin);
  }
  return std::nanf("");
}

void make_levels_of_two_values(Variable& variable) {
  std::set<float> distinct;
  for (const float value : variable.values) {
    if (!std::isnan(value)) distinct.insert(value);
    if (distinct.size() > 2) return;
  }
  for (const float value : distinct) variable.levels.push_back(variable.text(value));
  for (float& value : variable.values) {
    if (!std::isnan(value)) value = value == *distinct.begin() ? 0 : 1;
  }
  variable.kind = Variable::Kind::levels;
}

Variable part_of_date(const Variable& date, Cycle cycle) {
  Variable part{.column = date.column, .kind = Variable::Kind::levels, .cyclic = true};
  if (cycle == Cycle::year) {
    part.name = "month of " + date.name;
    part.levels = {"January", "February", "March",     "April",   "May",      "June",
                   "July",    "August",   "September", "October", "November", "December"};
  } else if (cycle == Cycle::week) {
    part.name = "weekday of " + date.name;
    part.levels = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  } else {
    part.name = "hour of " + date.name;
    for (int hour = 0; hour < 24; hour += 3)
      part.levels.push_back(fmt::format("{:02}–{:02}", hour, hour + 3));
  }
  for (const float value : date.values) {
    part.values.push_back(value);
    if (std::isnan(value)) continue;
    const double days = date.source.origin + value;
    const std::chrono::sys_days day{std::chrono::days(static_cast<Index>(std::floor(days)))};
    part.values.back() = static_cast<float>(
        cycle == Cycle::year   ? static_cast<unsigned>(std::chrono::year_month_day(day).month()) - 1
        : cycle == Cycle::week ? std::chrono::weekday(day).iso_encoding() - 1
                               : std::min(7U, static_cast<unsigned>(8 * (days - std::floor(days)))));
  }
  return part;
}

}  // namespace

std::vector<Index> Variable::sorted_rows() const {
  std::vector<Index> rows(values.size());
  std::ranges::iota(rows, 0);
  std::erase_if(rows, [&](Index row) { return std::isnan(values[row]); });
  std::ranges::stable_sort(rows, {}, [&](Index row) { return values[row]; });
  return rows;
}

std::string Variable::text(float value) const {
  if (std::isnan(value)) return "missing";
  if (kind == Kind::levels) return levels[static_cast<Index>(value)];
  if (kind == Kind::date) return date_text(source, value);
  return source.origin == 0 ? fmt::format("{}", value) : fmt::format("{:.15g}", source.origin + value);
}

std::vector<Variable> read_variables(const Schema& schema, const Rows& rows, std::span<const Index> columns) {
  const Columns all(schema);
  std::vector<Variable> variables;
  for (const Index column : columns) {
    if (column == all.task()) continue;
    Variable variable{.column = column, .name = all.name(column)};
    // A bare number would read as a value.
    if (variable.name.find_first_not_of("0123456789") == std::string::npos)
      variable.name.insert(0, "column ");
    if (column < std::ssize(schema.columns)) variable.source = schema.columns[column];
    variable.levels = std::exchange(variable.source.categories, {});
    if (!variable.levels.empty()) variable.kind = Variable::Kind::levels;
    if (variable.source.date) variable.kind = Variable::Kind::date;
    const Range span = all.span(column);
    variable.inputs = {span.begin, variable.source.date ? span.begin + 1 : span.end};
    for (Index row = 0; row < rows.rows(); ++row)
      variable.values.push_back(variable.levels.empty() ? input_value(rows, row, span.begin)
                                                        : level_at(rows, row, span));
    if (variable.kind == Variable::Kind::number) make_levels_of_two_values(variable);
    variables.push_back(variable);
    if (!variable.source.date) continue;
    for (const Cycle cycle : variable.source.date->cycles) {
      const Index next = variables.back().inputs.end;
      variables.emplace_back(part_of_date(variable, cycle)).inputs = {next, next + 2};
    }
  }
  return variables;
}

}  // namespace ilsvm::explain
