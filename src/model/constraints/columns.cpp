#include "model/constraints/columns.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "data/counters.hpp"
#include "data/input_names.hpp"
#include "data/names.hpp"
#include "data/number.hpp"

namespace ilsvm {
namespace {

SideColumn listed_column(const std::string& name, Index rows, std::vector<std::string> levels,
                         const auto& value) {
  SideColumn column{name, std::vector<double>(rows)};
  for (Index row = 0; row < rows; ++row) column.values[row] = value(row);
  if (!levels.empty()) column.levels = std::make_shared<const std::vector<std::string>>(std::move(levels));
  return column;
}

/// The inputs without a name are called by their numbers, as input_names() has them.
std::vector<std::string> column_names(const Schema& schema) {
  if (schema.columns.empty()) return input_names(schema);
  std::vector<std::string> names;
  for (const Column& column : schema.columns) names.push_back(column.name);
  return names;
}

SideColumn input_column(const Dataset& data, Index place, const std::string& name) {
  const Range span = column_spans(data.schema)[place];
  const Column column = place < std::ssize(data.schema.columns) ? data.schema.columns[place] : Column();
  return listed_column(name, data.rows.rows(), column.categories, [&](Index row) {
    if (column.categories.empty()) {
      // The shortest decimal that rounds to the float is the number as it was typed.
      const float value = input_value(data.rows, row, span.begin);
      return column.origin +
             (value == std::floor(value) ? value : as_number(fmt::format("{}", value)).value_or(value));
    }
    for (Index input = span.begin; input < span.end; ++input) {
      if (input_value(data.rows, row, input) == 1) return static_cast<double>(input - span.begin);
    }
    return kMissingNumber;
  });
}

SideColumn target_column(const Dataset& data, Index place, const std::string& name) {
  const Targets& targets = data.targets;
  const std::vector<std::string> levels =
      targets.problem == Problem::multilabel ? std::vector<std::string>{"0", "1"} : data.schema.classes;
  return listed_column(name, targets.rows(), levels, [&](Index row) {
    const double value = targets.values(row, place);
    return levels.empty() || value < static_cast<double>(levels.size()) ? value : kMissingNumber;
  });
}

Groups all_groups(const SideColumn& column, std::span<const Index> rows) {
  std::map<double, Index> numbers;
  for (const Index row : rows) {
    if (!std::isnan(column.values[row])) numbers[column.values[row]] = 0;
  }
  Groups groups{.of_row = std::vector<Index>(column.values.size(), -1)};
  for (auto& [value, number] : numbers) {
    number = std::ssize(groups.names);
    groups.names.push_back(column.levels ? column.levels->at(static_cast<Index>(value))
                                         : fmt::format("{}", value));
  }
  for (const Index row : rows) {
    if (!std::isnan(column.values[row])) groups.of_row[row] = numbers[column.values[row]];
  }
  return groups;
}

void keep_listed(const SideColumn& column, const RowFilter& filter, bool strict, std::vector<Index>& rows) {
  std::vector<Index> every(column.values.size());
  for (Index row = 0; row < std::ssize(every); ++row) every[row] = row;
  const Groups groups = all_groups(column, every);
  std::vector<bool> listed(groups.names.size());
  const std::vector<Index> places = places_among(groups.names, filter.values);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= 0) {
      listed[places[i]] = true;
    } else if (strict && (column.levels || !as_number(filter.values[i]))) {
      throw InputError(fmt::format("no training row has {} in column {}, which holds {}",
                                   in_quotes(filter.values[i]), in_quotes(column.name),
                                   name_list(groups.names)));
    }
  }
  std::erase_if(rows, [&](Index row) { return groups.of_row[row] < 0 || !listed[groups.of_row[row]]; });
}

void keep_in_range(const SideColumn& column, const RowFilter& filter, std::vector<Index>& rows) {
  std::vector<double> of_level;
  for (Index i = 0; column.levels && i < std::ssize(*column.levels); ++i)
    of_level.push_back(as_number((*column.levels)[i]).value_or(kMissingNumber));
  std::erase_if(rows, [&](Index row) {
    const double cell = column.values[row];
    if (std::isnan(cell)) return true;
    const double value = column.levels ? of_level[static_cast<Index>(cell)] : cell;
    if (std::isnan(value)) {
      throw InputError(
          fmt::format("column {} holds words, such as {}, so `where` takes a list of them and no range",
                      in_quotes(column.name), in_quotes((*column.levels)[static_cast<Index>(cell)])));
    }
    return value < filter.at_least.value_or(value) || value > filter.at_most.value_or(value);
  });
}

}  // namespace

std::vector<Index> places_among(std::span<const std::string> names, std::span<const std::string> wanted) {
  const NameIndex index(names);
  std::vector<Index> places;
  for (const std::string& name : wanted) {
    Index place = index.find(name);
    if (const auto number = as_number(name); number && place < 0) place = index.find_number(*number);
    places.push_back(place < 0 ? index.find_truth(name) : place);
  }
  return places;
}

Index place_of(const std::string& name, std::span<const std::string> names, std::string_view what) {
  const Index place = places_among(names, {&name, 1}).front();
  if (place < 0)
    throw InputError(
        fmt::format("there is no {} {}; choose from {}", what, in_quotes(name), name_list(names)));
  return place;
}

SideColumn find_column(const Dataset& data, const std::string& name) {
  const Schema& schema = data.schema;
  const Targets& targets = data.targets;
  std::vector<std::string> names;
  for (const SideColumn& column : targets.side) names.push_back(column.name);
  const Index first_target = std::ssize(names);
  names.insert(names.end(), schema.targets.begin(), schema.targets.begin() + targets.values.cols());
  const Index first_input = std::ssize(names);
  names.append_range(column_names(schema));
  const Index task = std::ssize(names);
  if (targets.tasks > 0)
    names.append_range(
        std::array<std::string, 2>{schema.task_column.empty() ? "task" : schema.task_column, "task"});

  // A side column may have the name of an input, and the first of equal names serves.
  Index place = std::ranges::find(names, name) - names.begin();
  if (place == std::ssize(names))
    place = std::ranges::find(names, match_key(name), [](const std::string& own) { return match_key(own); }) -
            names.begin();
  if (place == std::ssize(names)) {
    if (match_key(name) == "target" && targets.values.cols() == 1) return target_column(data, 0, name);
    const std::span<const std::string> known = schema.layout.columns.empty() ? names : schema.layout.columns;
    throw MissingColumn(
        fmt::format("there is no column {}; choose from {}", in_quotes(name), name_list(known)));
  }
  if (place < first_target) return targets.side[place];
  if (place < first_input) return target_column(data, place - first_target, name);
  if (place < task) return input_column(data, place - first_input, name);
  return listed_column(name, targets.rows(), schema.tasks,
                       [&](Index row) { return targets.task[row] < 0 ? kMissingNumber : targets.task[row]; });
}

Index find_number_input(const Schema& schema, const std::string& name) {
  const Index place = place_of(name, column_names(schema), "input");
  if (place < std::ssize(schema.columns) && !schema.columns[place].categories.empty())
    throw InputError(fmt::format("the input {} is a category, which has no slope", in_quotes(name)));
  return column_spans(schema)[place].begin;
}

std::vector<Index> chosen_rows(const Dataset& data, const ConstraintOptions& options, PosedOn purpose) {
  const bool strict = purpose == PosedOn::training;
  std::vector<Index> rows;
  for (Index row = 0; row < data.targets.rows(); ++row) {
    const bool wanted = options.rows == ConstrainedRows::all || purpose == PosedOn::new_rows ||
                        data.targets.labelled(row) == (options.rows == ConstrainedRows::labeled);
    if (wanted && data.targets.weight(row) > 0) rows.push_back(row);
  }
  if (rows.empty() && strict) {
    throw InputError(fmt::format("`rows` matches no row, since no training row is {}",
                                 options.rows == ConstrainedRows::labeled ? "labelled" : "unlabelled"));
  }
  for (const RowFilter& filter : options.where) {
    const SideColumn column = find_column(data, filter.column);
    if (!filter.values.empty()) keep_listed(column, filter, strict, rows);
    if (filter.at_least || filter.at_most) keep_in_range(column, filter, rows);
    if (rows.empty() && strict)
      throw InputError(
          fmt::format("`where` matches no training row, by column {}", in_quotes(filter.column)));
  }
  return rows;
}

Groups group_rows(const Dataset& data, const std::string& by, std::span<const Index> rows) {
  if (!by.empty()) return all_groups(find_column(data, by), rows);
  Groups one{{""}, std::vector<Index>(data.targets.rows(), -1)};
  for (const Index row : rows) one.of_row[row] = 0;
  return one;
}

}  // namespace ilsvm
