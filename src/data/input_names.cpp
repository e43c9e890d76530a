#include "data/input_names.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <numbers>

#include "data/map_values.hpp"
#include "data/tails.hpp"

namespace ilsvm {
namespace {

/// In days. The year is the Gregorian mean, which never strays two days from the calendar.
constexpr std::array<double, 3> kCyclePeriods{365.2425, 7, 1};

}  // namespace

std::vector<Range> column_spans(const Schema& schema) {
  std::vector<Range> spans;
  Index next = 0;
  for (const Column& column : schema.columns) {
    spans.push_back({next, next + column.width()});
    next = spans.back().end;
  }
  for (; next < schema.inputs; ++next) spans.push_back({next, next + 1});
  return spans;
}

std::string date_text(const Column& column, double trend) {
  using namespace std::chrono;
  const double since_1970 = trend + column.origin;
  if (!column.date || !(std::abs(since_1970) < 1e7)) return fmt::format("{}", since_1970);
  const DateInputs::Parts parts = column.date->parts;
  const sys_time<duration<double, days::period>> exact(duration<double, days::period>{since_1970});
  // A trend in single precision does not hold the seconds.
  const sys_time<minutes> moment =
      parts == DateInputs::Parts::date ? round<days>(exact) : round<minutes>(exact);
  const year_month_day day(floor<days>(moment));
  const hh_mm_ss time(moment - floor<days>(moment));
  std::string date_part = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                                      static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
  std::string time_part = fmt::format("{:02}:{:02}", time.hours().count(), time.minutes().count());
  if (parts == DateInputs::Parts::date) return date_part;
  return parts == DateInputs::Parts::time ? time_part : date_part + " " + time_part;
}

void fill_date_inputs(const Column& column, double trend, std::span<float> inputs) {
  inputs[0] = static_cast<float>(trend);
  // Day 999 is no mark of a missing value.
  if (is_code(inputs[0])) inputs[0] = std::nextafter(inputs[0], 0.0F);
  if (!column.date) return;
  std::size_t next = 1;
  for (const Cycle cycle : column.date->cycles) {
    const double period = kCyclePeriods[static_cast<std::size_t>(cycle)];
    const double turns = (trend + column.origin) / period;
    const double angle = 2 * std::numbers::pi * (turns - std::floor(turns));
    // Rounding makes one time of day the same value on every day, zeros included.
    for (const double wave : {std::sin(angle), std::cos(angle)})
      inputs[next++] = static_cast<float>(std::round(wave * 65536) / 65536 + 0.0);
  }
}

Rows with_dates_drawn_in(const Rows& rows, const Schema& schema) {
  if (std::ranges::none_of(schema.columns, [](const Column& column) { return column.date.has_value(); }))
    return rows;
  std::vector<float> factors;
  for (const Column& column : schema.columns) {
    factors.push_back(column.date ? 0.1F : 1);
    factors.insert(factors.end(), column.width() - 1, column.date ? std::nanf("") : 1);
  }
  return map_values(rows, "rows with dates", [&](Index i, std::span<float> out) {
    const auto [values, columns] = rows.row(i);
    for (Index j = 0; j < std::ssize(values); ++j)
      out[j] = values[j] * factors[rows.sparse() ? columns[j] : j];
  });
}

std::vector<std::string> input_names(const Schema& schema, std::span<const std::int32_t> inputs) {
  std::vector<std::string> named;
  for (const Column& column : schema.columns) {
    if (column.categories.empty()) named.push_back(column.name);
    for (const std::string& category : column.categories) named.push_back(column.name + "=" + category);
    if (!column.date) continue;
    for (const Cycle cycle : column.date->cycles) {
      for (const char* wave : {"sine", "cosine"})
        named.push_back(
            fmt::format("{} ({} {})", column.name, kCycleNames[static_cast<std::size_t>(cycle)], wave));
    }
  }
  std::vector<std::string> names;
  for (Index i = 0; i < (inputs.empty() ? schema.inputs : std::ssize(inputs)); ++i) {
    const Index input = inputs.empty() ? i : inputs[i];
    names.push_back(input < std::ssize(named) ? named[input] : std::to_string(input + schema.first_index));
  }
  return names;
}

}  // namespace ilsvm
