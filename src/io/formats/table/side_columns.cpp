#include "io/formats/table/side_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"
#include "io/formats/table/levels.hpp"
#include "io/formats/table/match_values.hpp"

namespace ilsvm {
namespace {

void append_side_values(const Cells& cells, SideColumn& column) {
  if (!column.levels) {
    for (Index row = 0; row < cells.rows(); ++row) column.values.push_back(cells.number(row));
    return;
  }
  for (const std::int32_t level : match_cells(cells, NameIndex(*column.levels), /*literal=*/true))
    column.values.push_back(level == NameIndex::kAbsent ? kMissingNumber : level);
}

}  // namespace

const Field* SideColumns::Part::find(const std::string& name) const {
  const auto found = std::ranges::find(fields, name, &Field::side);
  return found != fields.end() ? &*found : nullptr;
}

void SideColumns::add(const Table& table, bool test) {
  Part& part = parts_.emplace_back(Part{table.source, test, table.rows, {}, {}});
  for (Field field : table.fields) {
    if (field.side.empty()) continue;
    part.cells.push_back(table.cells[field.slot]);
    field.slot = std::ssize(part.fields);
    // In a later file every category has this kind, and not only those whose spelling the user vouches for.
    if (table.later) field.kind = Kind::unknown;
    part.fields.push_back(std::move(field));
  }
}

std::shared_ptr<const std::vector<std::string>> SideColumns::levels_of(const Field& first,
                                                                       ReadReport& report) const {
  const auto has_words = [&](const Part& part) {
    const Field* field = part.find(first.side);
    return !part.test && field != nullptr && part.cells[field->slot].first_word() != nullptr;
  };
  if (first.kind != Kind::category && std::ranges::none_of(parts_, has_words)) return nullptr;
  Table all{.source = parts_.front().source};
  Cells& cells = all.cells.emplace_back();
  for (const Part& part : parts_) {
    const Field* field = part.find(first.side);
    for (Index row = 0; row < part.rows; ++row)
      cells.add(field != nullptr ? part.cells[field->slot].text(row) : std::string());
  }
  ReadReport remarks;
  const std::vector<Level> values =
      distinct_values(all, {.name = first.name, .kind = first.kind, .slot = 0}, remarks);
  // An input has had its own warnings.
  if (first.role == Role::side) std::ranges::move(remarks.warnings, std::back_inserter(report.warnings));
  return std::make_shared<const std::vector<std::string>>(texts_of(values));
}

void SideColumns::attach(Targets& train, Targets* test, ReadReport& report) const {
  std::vector<Field> found;
  for (const Part& part : parts_) {
    for (const Field& field : part.fields) {
      if (!part.test && !std::ranges::contains(found, field.side, &Field::side)) found.push_back(field);
    }
  }
  for (const Field& first : found) {
    const SideColumn blank{first.side, {}, levels_of(first, report)};
    train.side.push_back(blank);
    if (test != nullptr) test->side.push_back(blank);
    for (const Part& part : parts_) {
      SideColumn& column = (part.test && test != nullptr ? *test : train).side.back();
      if (const Field* field = part.find(first.side)) {
        append_side_values(part.cells[field->slot], column);
        continue;
      }
      column.values.insert(column.values.end(), part.rows, kMissingNumber);
      report.notes.push_back(
          fmt::format("{} has no column {}, so its rows count in no constraint that names it", part.source,
                      in_quotes(first.side)));
    }
  }
}

}  // namespace ilsvm
