#include "io/formats/table/known_classes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/levels.hpp"
#include "io/formats/table/match_values.hpp"
#include "options/suggest.hpp"

namespace ilsvm {
namespace {

std::vector<std::int32_t> class_places(std::span<const std::string> names, std::span<const std::string> all) {
  Cells cells;
  for (const std::string& name : names) cells.add(name);
  return match_cells(cells, NameIndex(all));
}

/// A new name is a slip if it is close to a class that has no share.
void refuse_misspelt_classes(std::span<const std::string> added, std::span<const std::string> labelled,
                             std::span<const std::int32_t> places, const std::string& target) {
  std::vector<std::string_view> without_share;
  for (std::int32_t k = 0; k < std::ssize(labelled); ++k) {
    if (!std::ranges::contains(places, k)) without_share.emplace_back(labelled[k]);
  }
  for (const std::string& name : added) {
    const std::string hint = as_number(name) ? "" : suggestion(name, without_share);
    if (hint.empty()) continue;
    throw InputError(fmt::format("a constraint gives a share to {}, which is no class of {}{}",
                                 in_quotes(name), in_quotes(target), hint));
  }
}

}  // namespace

bool add_empty_target(Table& table, std::span<const std::string> named, ReadReport& report) {
  if (!table.fields_of(Role::target).empty()) return false;
  const std::string name = named.empty() ? "label" : named.front();
  if (!named.empty()) {
    report.warnings.push_back(
        fmt::format("{} has no target {}, so every row is unlabelled{}", table.source, in_quotes(name),
                    suggestion(name, {table.layout.columns.begin(), table.layout.columns.end()})));
  }
  table.fields.push_back({.name = name,
                          .kind = Kind::unknown,
                          .role = Role::target,
                          .separate = true,
                          .place = 0,
                          .slot = std::ssize(table.cells)});
  Cells& cells = table.cells.emplace_back();
  for (Index row = 0; row < table.rows; ++row) cells.add(kMissingNumber);
  return true;
}

std::vector<std::string> classes_beyond(std::span<const std::string> labelled,
                                        std::span<const std::string> known, const std::string& target,
                                        ReadReport& report) {
  const std::vector<std::int32_t> places = class_places(known, labelled);
  std::vector<std::string> added;
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (places[k] == NameIndex::kAbsent) added.push_back(known[k]);
  }
  refuse_misspelt_classes(added, labelled, places, target);
  if (!added.empty() && !labelled.empty())
    report.warnings.push_back("no training row has these classes, which only shares name: " +
                              name_list(added));
  return added;
}

std::vector<std::string> classes_of(const Table& table, const Field& target, ReadReport& report) {
  std::vector<std::string> labelled = texts_of(distinct_values(table, target, report));
  std::vector<std::string> added = classes_beyond(labelled, table.known_classes, target.name, report);
  if (added.empty()) return labelled;

  // In the order that they would have as labels.
  Table all{.source = table.source};
  Cells& cells = all.cells.emplace_back();
  for (const auto* names : {&labelled, &added}) {
    for (const std::string& name : *names) cells.add(name);
  }
  ReadReport unused;
  return texts_of(distinct_values(all, {.name = target.name, .kind = target.kind, .slot = 0}, unused));
}

void warn_of_classes_as_inputs(const Schema& schema, ReadReport& report) {
  for (const Column& column : schema.columns) {
    if (column.categories.size() != schema.classes.size() ||
        std::ranges::count(class_places(column.categories, schema.classes), NameIndex::kAbsent) > 0)
      continue;
    report.warnings.push_back(
        fmt::format("the input {} holds the classes; if it is the target, name it in data.target",
                    in_quotes(column.name)));
  }
}

}  // namespace ilsvm
