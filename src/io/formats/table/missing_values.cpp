#include "io/formats/table/missing_values.hpp"

#include <fmt/core.h>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

/// As EU and APAC stand beside NA, and eu beside na; but not as M and F do, or YES and NO. Most of
/// the other cells decide, so that no single one does.
bool stands_among_codes(const Cells& cells, const std::string& mark) {
  const bool capitals = mark == "NA";
  const auto is_letter = [&](char c) { return capitals ? c >= 'A' && c <= 'Z' : c >= 'a' && c <= 'z'; };
  const auto is_code = [&](const Level& level) {
    return level.text.size() <= (capitals ? 5 : 2) && std::ranges::all_of(level.text, is_letter);
  };
  Index lead_of_codes = 0;
  for (const Level& level : cells.levels()) {
    if (level.text == mark) continue;
    lead_of_codes +=
        is_code(level) && level.text.size() > 1 && !level.as_label() ? level.count : -level.count;
  }
  return lead_of_codes > 0;
}

}  // namespace

MissingValues::MissingValues(std::span<const std::string> marks, bool literal) {
  for (const std::string& mark : marks) {
    words_.push_back(mark);
    words_.push_back(folded(mark));
    longest_ = std::max({longest_, mark.size(), words_.back().size()});
    const std::optional<double> number = as_number(mark);
    if (!number || std::isnan(*number)) continue;
    literal_numbers_ = literal;
    if (literal) continue;
    numbers_.push_back(*number);
    // An array in single precision holds -99.9 rounded.
    if (!is_whole(*number) || std::abs(*number) > 1e15)
      numbers_.push_back(overflows_float(*number) ? *number : static_cast<float>(*number));
  }
}

bool MissingValues::contains(std::string_view cell, char decimal) const {
  if (cell.empty()) return true;
  const bool marked = (cell.size() <= longest_ && std::ranges::contains(words_, cell)) ||
                      (has_numbers() && contains(as_number(cell, decimal).value_or(kMissingNumber)));
  return marked && !std::ranges::contains(values_, cell);
}

MissingValues MissingValues::except(std::span<const std::string> values) const {
  MissingValues fewer = *this;
  std::ranges::copy_if(values, std::back_inserter(fewer.values_),
                       [&](const std::string& value) { return contains(value); });
  return fewer;
}

MissingValues MissingValues::except_zero() const {
  MissingValues fewer = *this;
  std::erase(fewer.numbers_, 0.0);
  std::erase_if(fewer.words_, [](const std::string& word) { return as_number(word) == 0; });
  return fewer;
}

void settle_code_marks(Table& table, ReadReport& report) {
  for (const Field& field : table.fields) {
    if (!field.in_cells() || field.separate) continue;
    Cells& cells = table.cells[field.slot];
    for (const std::string& mark : kCodeMarks) {
      const auto level = std::ranges::find(cells.levels(), mark, &Level::text);
      if (level == cells.levels().end()) continue;
      const bool code = stands_among_codes(cells, mark);
      if (!code && field.role != Role::task) {
        cells.mark_missing(mark);
      } else if (field.kind == Kind::category || (code && field.role != Role::target)) {
        report.notes.push_back(
            fmt::format("in column {}, {} is read as a value; data.missing=[{}] would make it missing",
                        in_quotes(field.name), mark, mark));
      } else {
        throw InputError(fmt::format(
            "{0}: in column {1}, {2} could be a {3} or a missing value. For a {3}, set data.missing=[] or "
            "list the column in data.categorical; otherwise {4}",
            table.where(level->first_row), in_quotes(field.name), in_quotes(mark),
            field.role == Role::task ? "task" : "class",
            field.role == Role::task ? "give the row a task" : "set data.missing=[" + mark + "]"));
      }
    }
  }
}

}  // namespace ilsvm
