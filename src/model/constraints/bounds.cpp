#include "model/constraints/bounds.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>

#include "data/names.hpp"
#include "model/constraints/columns.hpp"
#include "numeric/eigen.hpp"
#include "regbayes/constraints/reading.hpp"

namespace ilsvm {
namespace {

using Relation = Constraint::Relation;

/// A gap has a side for each ordered pair of groups.
constexpr Index kMostGapSides = 250'000;

std::array<std::pair<const Limit*, Relation>, 3> limits_of(const ConstraintOptions& options) {
  return {{{&options.equals, Relation::equals},
           {&options.at_least, Relation::at_least},
           {&options.at_most, Relation::at_most}}};
}

/// The name at this place in each entry, or "" where it has none.
std::vector<std::string> names_at(const Limit& limit, std::size_t place) {
  std::vector<std::string> names;
  for (const Limit::Entry& entry : limit.entries)
    names.push_back(place < entry.names.size() ? entry.names[place] : "");
  return names;
}

std::string_view score_noun(const Schema& schema) {
  return schema.problem == Problem::multiclass   ? "class"
         : schema.problem == Problem::multilabel ? "label"
                                                 : "target";
}

/// For each entry, the column of the scores that it names, or -1.
std::vector<Index> entry_columns(const Limit& limit, const ConstraintOptions& options, const Schema& schema) {
  const std::size_t place = options.by.empty() ? 0 : 1;
  const std::vector<std::string> names = names_at(limit, place);
  std::vector<Index> columns = places_among(score_names(schema), names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (limit.entries[i].names.size() > place + 1)
      throw InputError("its targets are given by group, so it needs `by`");
    if (limit.entries[i].names.size() <= place)
      columns[i] = -1;
    else if (columns[i] < 0)
      place_of(names[i], score_names(schema), score_noun(schema));
  }
  return columns;
}

/// Groups by the statistic's values, with NaN for no bound.
Matrix<double> target_table(const Limit& limit, const ConstraintOptions& options, const Schema& schema,
                            const Condition& condition) {
  Matrix<double> table(condition.groups(), condition.width(), std::nan(""));
  const std::vector<Index> groups = places_among(condition.group_names, names_at(limit, 0));
  const std::vector<Index> columns = entry_columns(limit, options, schema);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const auto& [names, value] = limit.entries[i];
    if (columns[i] >= 0 && !condition.traits.per_column)
      throw InputError(fmt::format("`of: {}` has no value for each {}", options.of, score_noun(schema)));
    const auto [least, most] = std::pair(condition.traits.least, condition.traits.most);
    if (!(std::abs(value) < 1e100) || value < least || value > most) {
      throw InputError(fmt::format("its bound{} is {}, but `of: {}` lies between {} and {}{}",
                                   names.empty() ? "" : " for " + name_list(names), value, options.of, least,
                                   most, most == 1 && value > 1 ? "; write 30 % as 0.3" : ""));
    }
    const bool names_group = !options.by.empty() && !names.empty();
    const Index place = std::ranges::find(condition.columns, columns[i]) - condition.columns.begin();
    if ((names_group && groups[i] < 0) || (columns[i] >= 0 && place == table.cols())) continue;
    mat(table)
        .block(names_group ? groups[i] : 0, columns[i] >= 0 ? place : 0, names_group ? 1 : table.rows(),
               columns[i] >= 0 ? 1 : table.cols())
        .setConstant(value);
  }
  return table;
}

/// Shares of all classes are made to add up exactly, since people round them.
void check_shares(Matrix<double>& table, Index classes, const Condition& condition) {
  const double rounding = 0.005 * static_cast<double>(std::min<Index>(classes, 10)) + 1e-9;
  for (Index g = 0; g < table.rows(); ++g) {
    auto shares = vec(table.row(g)).array();
    const double sum = shares.isNaN().select(0, shares).sum();
    const bool whole = shares.isFinite().count() == classes;
    if (sum > 1 + rounding || (whole && sum < 1 - rounding)) {
      const std::string& group = condition.group_names[g];
      throw InputError(fmt::format("the shares of the classes{} add up to {:.4g}, and not to 1",
                                   group.empty() ? "" : " in group " + in_quotes(group), sum));
    }
    if (whole || sum > 1) shares /= sum;
  }
}

/// A count moves a row at a time, so it may never equal its target, and nor may a curve's slope at every row.
/// Other values have their rounding.
double tolerance_of(const Condition& condition, Index group, bool is_equality) {
  if (!condition.traits.counts && !condition.traits.features)
    return (is_equality && condition.everywhere() ? 1e-2 : 1e-4) * condition.unit_of(group);
  const std::span<const Item> items = condition.group(group);
  if (!is_equality || items.empty()) return 1e-9;
  return std::max(0.999 * std::ranges::max(items, {}, &Item::weight).weight / total_weight(items), 1e-3);
}

void add_gap_sides(const ConstraintOptions& options, const Condition& condition, Index number,
                   std::vector<Side>& sides) {
  const Index groups = condition.groups();
  const Index width = condition.width();
  if (!(*options.gap_at_most >= 0 && *options.gap_at_most < 1e100))
    throw InputError("`gap_at_most` cannot be negative");
  if (groups * (groups - 1) * width > kMostGapSides) {
    throw InputError(
        fmt::format("`gap_at_most` compares at most {} pairs of values, but column {} has {} groups",
                    kMostGapSides, in_quotes(options.by), groups));
  }
  const double sign = residual_signs(Relation::at_most, condition.loss.get(), "it").front();
  const bool is_zero = *options.gap_at_most == 0;
  for (Index cell = condition.cells.begin; cell < condition.cells.end; ++cell) {
    for (Index g = 0; g < groups; ++g) {
      const Index own = condition.group_of(cell);
      if (g == own) continue;
      sides.push_back({number, cell, cell + (g - own) * width, sign, *options.gap_at_most, false,
                       std::max(tolerance_of(condition, own, is_zero), tolerance_of(condition, g, is_zero)),
                       condition.unit});
    }
  }
}

}  // namespace

const std::vector<std::string>& score_names(const Schema& schema) {
  return schema.problem == Problem::multiclass ? schema.classes : schema.targets;
}

std::vector<Index> bounded_columns(const ConstraintOptions& options, const Schema& schema) {
  if (!options.output.empty()) return {place_of(options.output, score_names(schema), score_noun(schema))};
  std::set<Index> columns;
  for (const auto& [limit, relation] : limits_of(options)) {
    for (const Index column : entry_columns(*limit, options, schema)) columns.insert(column);
  }
  const Index count = std::ssize(score_names(schema));
  // The gaps of two classes mirror each other.
  if (columns.empty() && schema.problem == Problem::multiclass && count == 2) return {1};
  for (Index column = 0; (columns.empty() || *columns.begin() < 0) && column < count; ++column) {
    columns.insert(-1);
    columns.insert(column);
  }
  columns.erase(-1);
  return {columns.begin(), columns.end()};
}

bool is_share_of_classes(const ConstraintOptions& options, const Schema& schema) {
  return options.of == "share" && schema.problem == Problem::multiclass;
}

std::vector<Side> sides_of(const ConstraintOptions& options, const Schema& schema, const Condition& condition,
                           Index number, bool strict, const MessageSink& warn) {
  std::vector<Side> sides;
  std::vector<bool> bounded(condition.groups(), options.gap_at_most.has_value());
  for (const auto& [limit, relation] : limits_of(options)) {
    if (!*limit) continue;
    if (limit->entries.empty())
      throw InputError(fmt::format("{} has not been read, or holds no bound", limit->file.string()));
    const bool by_class = std::ranges::max(entry_columns(*limit, options, schema)) >= 0;
    if (condition.traits.per_column && schema.problem == Problem::multiclass && options.output.empty() &&
        !by_class && (relation == Relation::equals || !condition.traits.counts || schema.classes.size() == 2))
      throw InputError("it needs a `class`: one of " + name_list(schema.classes));
    Matrix<double> table = target_table(*limit, options, schema, condition);
    if (relation == Relation::equals && is_share_of_classes(options, schema))
      check_shares(table, std::ssize(schema.classes), condition);
    const std::vector<double> signs = residual_signs(relation, condition.loss.get(), "it");
    const bool is_equality = relation == Relation::equals;
    for (Index i = 0; i < table.size(); ++i) {
      if (std::isnan(table.data()[i])) continue;
      const Index group = i / table.cols();
      bounded[group] = true;
      for (const double sign : signs) {
        sides.push_back({number, condition.cells.begin + i, -1, sign, table.data()[i],
                         is_equality && signs.size() == 1, tolerance_of(condition, group, is_equality),
                         condition.unit_of(group)});
      }
    }
  }
  if (options.gap_at_most) add_gap_sides(options, condition, number, sides);
  if (!strict) return sides;
  if (sides.empty()) {
    throw InputError(fmt::format(
        options.gap_at_most ? fmt::runtime("a gap needs two groups, but column {} has only {}")
                            : fmt::runtime("its targets name none of the groups of column {}, which are {}"),
        in_quotes(options.by), name_list(condition.group_names)));
  }
  std::vector<std::string> free;
  for (Index g = 0; g < condition.groups(); ++g) {
    if (!bounded[g]) free.push_back(condition.group_names[g]);
  }
  if (free.empty() || !warn) return sides;
  std::set<std::string> strangers;
  for (const auto& [limit, relation] : limits_of(options)) {
    const std::vector<std::string> names = names_at(*limit, 0);
    for (const auto& [name, place] : std::views::zip(names, places_among(condition.group_names, names))) {
      if (place < 0) strangers.insert(name);
    }
  }
  warn(fmt::format("constraint {} has no target for these groups, which stay free: {}{}",
                   in_quotes(options.name), name_list(free),
                   strangers.empty()
                       ? ""
                       : "; no training row is in " + name_list(std::ranges::to<std::vector>(strangers))));
  return sides;
}

}  // namespace ilsvm
