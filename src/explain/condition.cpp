#include "explain/condition.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "data/input_names.hpp"

namespace ilsvm::explain {
namespace {

void add_multiples(double value, double step, std::vector<double>& thresholds) {
  const double nearest = std::round(value / step);
  for (const double multiple : {nearest, nearest + (nearest * step > value ? -1 : 1)})
    thresholds.push_back(multiple * step + 0.0);
}

std::vector<double> round_dates(double days) {
  using namespace std::chrono;
  const year_month_day day{sys_days(std::chrono::days(static_cast<Index>(std::floor(days))))};
  const year_month first = day.year() / January;
  const year_month own = day.year() / day.month();
  std::vector<double> thresholds;
  for (const year_month start : {first, first + years(1), own, own + months(1)})
    thresholds.push_back(static_cast<double>(sys_days(start / 1).time_since_epoch().count()));
  for (const double step : {1.0, 1.0 / 24, 1.0 / 96, 1.0 / 1440}) add_multiples(days, step, thresholds);
  return thresholds;
}

/// Such as "over 40".
std::string bound_text(const Condition& condition) {
  const Variable& variable = *condition.variable;
  if (variable.kind == Variable::Kind::date) {
    std::string date = date_text(variable.source, *condition.threshold - variable.source.origin);
    if (date.ends_with(" 00:00")) date.resize(date.find(' '));
    return (condition.negated ? "before " : "from ") + date;
  }
  return fmt::format("{} {:.14g}", condition.negated ? "at most" : "over", *condition.threshold);
}

}  // namespace

std::vector<char> Condition::holds() const {
  const auto cut = static_cast<float>(threshold.value_or(0) - variable->source.origin);
  const bool inclusive = variable->kind == Variable::Kind::date;
  std::vector<char> found;
  found.reserve(variable->values.size());
  for (const float value : variable->values) {
    const bool plain =
        threshold ? value > cut || (inclusive && value == cut) : std::ranges::contains(levels, value);
    found.push_back(static_cast<char>(std::isnan(value) ? gaps : plain != negated));
  }
  return found;
}

std::string Condition::text() const {
  const std::string& name = variable->name;
  if (threshold) {
    const bool only_zero = negated && threshold == 0 && variable->source.origin == 0 &&
                           variable->kind == Variable::Kind::number &&
                           std::ranges::none_of(variable->values, [](float value) { return value < 0; });
    return fmt::format("{} {}{}", name, only_zero ? "is 0" : bound_text(*this), gaps ? " or missing" : "");
  }
  if (levels.empty()) return name + (gaps ? " is missing" : " is known");
  std::vector<std::string> words;
  for (const float level : levels) words.push_back(variable->text(level));
  if (gaps != negated && std::ranges::any_of(variable->values, [](float value) { return std::isnan(value); }))
    words.emplace_back("missing");
  const std::string last = words.back();
  words.pop_back();
  if (words.empty()) return fmt::format("{} is {}{}", name, negated ? "not " : "", last);
  return fmt::format("{} is {}{} {} {}", name, negated ? "neither " : "", fmt::join(words, ", "),
                     negated ? "nor" : "or", last);
}

std::vector<double> Condition::rounder_thresholds() const {
  if (variable->kind == Variable::Kind::date) return round_dates(*threshold);
  std::vector<double> thresholds{0};
  const int first = *threshold == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(*threshold))));
  for (int power = first; power > first - 13; --power) {
    for (const double step : {std::pow(10.0, power), std::pow(10.0, power) / 2})
      add_multiples(*threshold, step, thresholds);
  }
  return thresholds;
}

std::string conjunction_text(std::span<const Condition> conditions) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Condition& one = conditions[i];
    const auto is_bound = [&](const Condition& c) {
      return c.variable == one.variable && c.threshold && !c.gaps;
    };
    const bool goes_on = i > 0 && is_bound(one) && is_bound(conditions[i - 1]);
    const std::string text = goes_on ? bound_text(one) : one.text();
    // Brackets keep an "or" to its own condition.
    const bool alternatives = one.threshold && one.gaps;
    parts.push_back(alternatives && conditions.size() > 1 ? "(" + text + ")" : text);
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

}  // namespace ilsvm::explain
