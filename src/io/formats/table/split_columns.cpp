#include "io/formats/table/split_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/date_spelling.hpp"
#include "io/formats/table/dates.hpp"

namespace ilsvm {
namespace {

template <class T>
void check_splits_rows(const Table& table, const Field& field, std::string_view noun,
                       const std::vector<T>& values) {
  const Cells& cells = table.cells[field.slot];
  for (Index row = 0; row < table.rows; ++row) {
    if (!cells.missing(row)) continue;
    throw InputError(fmt::format("{0}: this row has no {1} in {2}, so no split can place it; give it a {1}",
                                 table.where(row), noun, in_quotes(field.name)));
  }
  if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) return;
  throw InputError(fmt::format("{}: every row has the same {} in {}, so the rows cannot be split by it",
                               table.source, noun, in_quotes(field.name)));
}

}  // namespace

void SplitColumns::read(Table& table, Targets& targets) {
  for (Field& field : table.fields) {
    if (field.groups) {
      targets.group = groups(table.cells[field.slot]);
      if (!table.later) {
        group_column_ = field.name;
        check_splits_rows(table, field, "group", targets.group);
      }
    }
    if (field.times) {
      targets.time = times(table, field);
      if (!table.later) {
        time_column_ = field.name;
        check_splits_rows(table, field, "time", targets.time);
      }
    }
  }
}

void SplitColumns::name_in(DataOptions& options) const {
  options.group = group_column_;
  options.time = time_column_;
}

/// Spellings that differ only by case, or that name one number, are one group: joining two by mistake costs
/// little, and parting one flatters the scores.
std::vector<std::int32_t> SplitColumns::groups(const Cells& cells) {
  const auto number_of = [&](const std::string& text, double number) {
    std::string key = std::isnan(number) ? match_key(text) : fmt::format("{}", number);
    return numbers_.try_emplace(std::move(key), static_cast<std::int32_t>(numbers_.size())).first->second;
  };
  std::vector<std::int32_t> by_level;
  for (const Level& level : cells.levels()) by_level.push_back(number_of(level.text, level.number));
  std::vector<std::int32_t> found(cells.rows(), -1);
  for (Index row = 0; row < cells.rows(); ++row) {
    if (cells.missing(row)) continue;
    found[row] = cells.level(row) >= 0 ? by_level[cells.level(row)] : number_of({}, cells.number(row));
  }
  return found;
}

std::vector<double> SplitColumns::times(const Table& table, Field& field) {
  const Cells& cells = table.cells[field.slot];
  // Cells takes a count of nanoseconds for a word, since a double would round it.
  const auto is_word = [](const Level& level) { return level.is_word() && !as_number(level.text); };
  const bool in_text =
      !field.dates.in_days && (field.kind == Kind::date || std::ranges::any_of(cells.levels(), is_word));
  if (!dated_) dated_ = in_text || field.dates.in_days;
  if (in_text && field.kind != Kind::date && !holds_dates(cells)) {
    const auto is_odd = [&](const Level& level) { return is_word(level) && !parse_date(level.text); };
    if (const auto odd = std::ranges::find_if(cells.levels(), is_odd); odd != cells.levels().end()) {
      throw InputError(fmt::format("{}: the times of {} must be dates or numbers, but this one is {}",
                                   table.where(odd->first_row), in_quotes(field.name), in_quotes(odd->text)));
    }
  }
  // Numbers cannot be compared with the dates of another file.
  if (*dated_ != (in_text || field.dates.in_days)) return {};

  field.dates.trained_order = order_;
  const Cells days = in_text ? days_of(table, field) : Cells();
  if (!table.later) order_ = field.dates.order;
  const Cells& source = in_text ? days : cells;
  std::vector<double> found(table.rows);
  for (Index row = 0; row < table.rows; ++row) {
    found[row] = source.number(row);
    if (std::isnan(found[row])) found[row] = as_number(source.text(row)).value_or(kMissingNumber);
    if (std::isinf(found[row])) refuse_unfit_number(table.where(row), field.name, found[row]);
  }
  return found;
}

}  // namespace ilsvm
