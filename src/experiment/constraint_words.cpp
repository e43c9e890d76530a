#include "experiment/constraint_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiment/reporting/wording.hpp"
#include "options/suggest.hpp"

namespace ilsvm {
namespace {

bool is_one_number(const Limit& limit) {
  return limit.file.empty() && limit.entries.size() == 1 && limit.entries.front().names.empty();
}

std::string limit_words(const Limit& limit) {
  constexpr std::size_t kMostSpelt = 4;
  if (is_one_number(limit)) return fmt::format("{:.8g}", limit.entries.front().value);
  if (!limit.file.empty()) return "the values in " + limit.file.filename().string();
  if (limit.entries.size() > kMostSpelt) return fmt::format("{} given values", limit.entries.size());
  std::vector<std::string> parts;
  for (const auto& [names, value] : limit.entries)
    parts.push_back(fmt::format("{:.8g} for {}", value, fmt::join(names, " and ")));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> limits_words(const ConstraintOptions& constraint) {
  std::vector<std::string> parts;
  if (constraint.equals) parts.push_back("equal to " + limit_words(constraint.equals));
  if (constraint.at_least) parts.push_back("at least " + limit_words(constraint.at_least));
  if (constraint.at_most) parts.push_back("at most " + limit_words(constraint.at_most));
  return parts;
}

std::string filter_words(const RowFilter& filter) {
  std::vector<std::string> parts;
  if (!filter.values.empty()) parts.push_back(alternatives({filter.values.begin(), filter.values.end()}));
  if (filter.at_least) parts.push_back(fmt::format("at least {:.14g}", *filter.at_least));
  if (filter.at_most) parts.push_back(fmt::format("at most {:.14g}", *filter.at_most));
  return fmt::format("{} is {}", filter.column, fmt::join(parts, " and "));
}

std::string statistic_words(const ConstraintOptions& constraint, Problem problem) {
  const std::string noun = output_noun(problem);
  const std::string output =
      constraint.output.empty() ? "each " + noun : fmt::format("the {} {}", noun, constraint.output);
  const std::string score = (problem == Problem::regression ? "prediction" : "score") +
                            (constraint.output.empty() ? "" : " of " + output);
  if (constraint.of == "share") return "The share of rows given " + output;
  if (constraint.of == "score") return "The mean " + score;
  if (constraint.of == "slope")
    return fmt::format("At every row, the slope in {} of the {}", constraint.input, score);
  if (constraint.of == "features") return "The mean number of features on in a row";
  if (constraint.of == "agreement") return "The share of the pairs that are given one answer";
  return "The mean of " + constraint.of + (constraint.output.empty() ? "" : " for " + output);
}

/// Empty if all rows count as one group. Otherwise it is set off by commas.
std::string scope_words(const ConstraintOptions& constraint) {
  std::vector<std::string> filters;
  for (const RowFilter& filter : constraint.where) filters.push_back(filter_words(filter));
  std::string text;
  if (constraint.rows != ConstrainedRows::all || !filters.empty()) {
    text = fmt::format(", among the {}rows{}{}",
                       std::array{"", "labelled ", "unlabelled "}[static_cast<int>(constraint.rows)],
                       filters.empty() ? "" : " where ", fmt::join(filters, " and "));
  }
  if (!constraint.by.empty()) text += ", in each group of " + constraint.by;
  return text.empty() ? text : text + ",";
}

}  // namespace

std::string bound_words(const ConstraintOptions& constraint) {
  std::vector<std::string> parts = limits_words(constraint);
  if (constraint.gap_at_most) parts.push_back(fmt::format("gap at most {:.8g}", *constraint.gap_at_most));
  return fmt::format("{}", fmt::join(parts, " and "));
}

bool has_many_limits(const ConstraintOptions& constraint) {
  return std::ranges::any_of(std::array{&constraint.equals, &constraint.at_least, &constraint.at_most},
                             [](const Limit* limit) { return *limit && !is_one_number(*limit); });
}

std::string constraint_words(const ConstraintOptions& constraint, Problem problem) {
  const std::string subject = statistic_words(constraint, problem) + scope_words(constraint);
  std::vector<std::string> demands = limits_words(constraint);
  if (!demands.empty()) demands.front().insert(0, "be ");
  if (constraint.gap_at_most)
    demands.push_back(fmt::format("differ between groups by at most {:.8g}", *constraint.gap_at_most));
  if (constraint.loss.empty()) return fmt::format("{} must {}.", subject, fmt::join(demands, " and "));
  return fmt::format("{} should {}. It is soft: a miss costs its {} loss{}.", subject,
                     fmt::join(demands, " and "), constraint.loss,
                     constraint.C ? fmt::format(", times {:.8g}", *constraint.C) : "");
}

}  // namespace ilsvm
