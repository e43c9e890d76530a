#include <fmt/core.h>

#include <algorithm>

#include "ilsvm/error.hpp"
#include "io/formats/names.hpp"
#include "io/formats/table/match_values.hpp"
#include "io/formats/text/csv_dialect.hpp"

namespace ilsvm {
namespace {

Cells sampled_column(std::span<const CsvRecord> rows, std::size_t column, const MissingValues& missing,
                     char decimal) {
  constexpr std::size_t kMostRows = 1000;
  Cells cells;
  for (const CsvRecord& row : rows.first(std::min(rows.size(), kMostRows))) {
    if (column < row.cells.size() && !missing.contains(row.cells[column], decimal))
      cells.add(row.cells[column], decimal);
  }
  return cells;
}

std::string column_style(const Cells& cells) {
  if (cells.rows() == 0 || cells.first_word() != nullptr) return "word";
  if (!cells.only_whole_numbers()) return "fraction";
  for (Index i = 1; i < cells.rows(); ++i) {
    if (cells.number(i) != cells.number(i - 1) + 1) return "whole";
  }
  return "count";
}

/// Whether a first column holds row numbers, in order or shuffled, where that of the training file did not.
bool is_added_index(const Cells& first, const std::string& trained, bool classes_in_place) {
  const std::string style = column_style(first);
  if (trained.empty() || trained == "count" || style == "word" || style == "fraction") return false;
  const bool from_start = style == "count" && (first.number(0) == 0 || first.number(0) == 1);
  if (trained == "whole" || classes_in_place) return from_start && first.rows() >= 3;
  return from_start ? first.rows() >= 2 : first.rows() >= 5 && first.distinct() == first.rows();
}

}  // namespace

std::string first_column_style(std::span<const CsvRecord> rows, const MissingValues& missing, char decimal) {
  return column_style(sampled_column(rows, 0, missing, decimal));
}

void refuse_shifted_columns(std::span<const CsvRecord> rows, const Table& table, const MissingValues& missing,
                            const Schema& schema) {
  const std::vector<std::string>& trained = schema.layout.columns;
  const std::size_t width = table.layout.columns.size();
  if (!(table.layout.numbered || schema.layout.numbered) || schema.columns.empty() ||
      width <= schema.columns.size())
    return;
  const auto refuse = [&](std::size_t column, const Cells& cells, std::string_view expected) {
    throw InputError(
        fmt::format("{}: the columns seem to be shifted, as by an index: column {} starts with {}, where the "
                    "training file had {}. Without names in both files, columns match by position: give the "
                    "training file's columns, or its inputs alone",
                    table.source, column + 1, in_quotes(cells.text(0)), expected));
  };
  const char decimal = table.layout.decimal_comma ? ',' : '.';
  const auto target = std::ranges::find_first_of(trained, schema.targets);
  const Cells first = sampled_column(rows, 0, missing, decimal);
  const bool target_first = target == trained.begin();
  if (target_first && column_style(first) != "fraction") return;  // an index in its place moves no input

  bool classes_in_place = false;
  if (width == trained.size() && target != trained.end() && schema.problem == Problem::multiclass) {
    const auto column = static_cast<std::size_t>(target - trained.begin());
    const Cells cells = sampled_column(rows, column, missing, decimal);
    const Index unseen =
        std::ranges::count(match_cells(cells, NameIndex(schema.classes)), NameIndex::kAbsent);
    // One word or whole number throughout stands in for answers that are not known.
    const bool stand_in = cells.distinct() == 1 && column_style(cells) != "fraction";
    if (2 * unseen > cells.rows() && !stand_in)
      refuse(column, cells, "the classes " + name_list(schema.classes));
    classes_in_place = cells.rows() > 0 && unseen == 0;
    if (classes_in_place && cells.first_word() != nullptr) return;
  }
  if (target_first) return;
  const std::string& style = schema.layout.first_column;
  if (table.fields[0].role == Role::input ? is_added_index(first, style, classes_in_place)
                                          : width < trained.size() && style != "fraction" && !style.empty() &&
                                                column_style(first) == "fraction")
    refuse(0, first, style == "fraction" ? "fractions" : "other values");
}

}  // namespace ilsvm
