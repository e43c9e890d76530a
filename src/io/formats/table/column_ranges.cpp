#include "io/formats/table/column_ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/dates.hpp"
#include "io/formats/table/match_values.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kMostRanges = 256;

double number_at(const Table& table, const Field& field, Index row) {
  return field.in_numbers() ? table.numbers(row).values[field.slot] + field.origin
                            : table.cells[field.slot].number(row);
}

std::optional<ColumnRange> range_of_field(const Table& table, const Field& field) {
  if (field.slot < 0 || field.dates.in_days) return std::nullopt;
  std::vector<double> values;
  for (Index row = 0; row < table.rows; ++row) {
    if (const double value = number_at(table, field, row); std::isfinite(value)) values.push_back(value);
  }
  if (values.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(values);
  return ColumnRange{least, most, std::ranges::all_of(values, is_whole),
                     std::ranges::adjacent_find(values, std::greater_equal()) == values.end(),
                     static_cast<double>(std::ranges::count(values, least == 0 ? least : most)) /
                         static_cast<double>(values.size())};
}

/// Whether the cells are 0, 1, 2, ... or 1, 2, 3, ...
bool counts_from_start(const Cells& cells) {
  for (Index i = 1; i < cells.rows(); ++i) {
    if (cells.number(i) != cells.number(i - 1) + 1) return false;
  }
  return cells.rows() > 1 && (cells.number(0) == 0 || cells.number(0) == 1);
}

/// The share of the cells that do not suit a column of training. A number outside `bounded` numbers counts in
/// full from a quarter of their range away.
double numbers_misfit(const Cells& cells, const ColumnRange& range, bool bounded) {
  double sum = 0;
  for (Index i = 0; i < cells.rows(); ++i) {
    const double value = cells.number(i);
    const double outside = std::max(range.least - value, value - range.most);
    if (range.whole && !is_whole(value)) {
      sum += bounded || !std::isnan(value) ? 1 : 0;
    } else if (bounded && !(outside <= 0)) {
      sum += 4 * outside < range.most - range.least ? 4 * outside / (range.most - range.least) : 1;
    }
  }
  return sum / static_cast<double>(cells.rows());
}

double names_misfit(const Cells& cells, std::span<const std::string> names) {
  return static_cast<double>(std::ranges::count(match_cells(cells, NameIndex(names)), NameIndex::kAbsent)) /
         static_cast<double>(cells.rows());
}

/// For each column of a later file, its place in the training file, or kAddedIndex.
using Reading = std::vector<Index>;
constexpr Index kAddedIndex = -1;

/// The ways in which a file of some width can hold the training file's columns, and how well each fits.
class Readings {
 public:
  Readings(const Schema& schema, Index rows, const CellSource& source)
      : schema_(schema),
        rows_(rows),
        source_(source),
        inputs_(schema.layout.columns.size()),
        targets_(inputs_.size()) {
    const NameIndex places(schema.layout.columns);
    for (const Column& column : schema.columns) {
      if (const Index place = places.find(column.name); place >= 0) inputs_[place] = &column;
    }
    for (const std::string& target : schema.targets) {
      if (const Index place = places.find(target); place >= 0) targets_[place] = true;
    }
  }

  /// With or without the targets, the columns that were left out, and an index in front.
  std::vector<Reading> of_width(std::size_t width) const {
    Reading all(inputs_.size());
    std::ranges::iota(all, 0);
    const auto is_target = [&](Index place) { return targets_[place]; };
    Reading used = all;
    std::erase_if(used, [&](Index place) {
      return !is_input(place) && !is_target(place) && schema_.layout.columns[place] != schema_.task_column;
    });
    std::vector<Reading> readings;
    const auto add = [&](Reading reading) {
      if (reading.size() + 1 == width) reading.insert(reading.begin(), kAddedIndex);
      if (reading.size() == width) readings.push_back(std::move(reading));
    };
    for (Reading reading : {all, used}) {
      add(reading);
      const auto targets = std::ranges::stable_partition(reading, std::not_fn(is_target));
      add(reading);
      add({reading.begin(), targets.begin()});
    }
    return readings;
  }

  bool is_input(Index place) const { return place != kAddedIndex && inputs_[place] != nullptr; }

  /// In columns' worth of cells that do not suit their place.
  double misfit(const Reading& reading) {
    double sum = 0;
    for (Index j = 0; j < std::ssize(reading); ++j) sum += misfit(j, reading[j]);
    return sum;
  }

  double misfit(Index column, Index place) {
    const auto& ranges = schema_.layout.ranges;
    if (place >= std::ssize(ranges) && !targets_[place]) return 0;
    const Cells& cells = cells_of(column);
    if (cells.rows() == 0) return 0;
    if (place == kAddedIndex) {
      const double repeats = 1 - static_cast<double>(cells.distinct()) / static_cast<double>(cells.rows());
      return std::max(repeats, numbers_misfit(cells, {.whole = true}, /*bounded=*/false));
    }
    if (targets_[place]) {
      // One word or whole number throughout stands in for answers that are not known.
      if (cells.distinct() == 1 && (cells.only_whole_numbers() || cells.first_word() != nullptr)) return 0;
      if (!schema_.classes.empty()) return names_misfit(cells, schema_.classes);
    }
    if (is_input(place) && inputs_[place]->date) return holds_dates(cells) ? 0 : 1;
    if (is_input(place) && !inputs_[place]->categories.empty())
      return names_misfit(cells, inputs_[place]->categories);
    const std::optional<ColumnRange> range = place < std::ssize(ranges) ? ranges[place] : std::nullopt;
    if (!range) return 0;
    if (column == 0 && is_input(place) && !(range->whole && range->rising) && counts_from_start(cells) &&
        (!range->whole || cells.rows() > 2))
      return 1;
    return numbers_misfit(cells, *range, is_input(place) || targets_[place]);
  }

  const Cells& cells_of(Index column) {
    const auto [entry, fresh] = cells_.try_emplace(column);
    for (Index row = 0; fresh && row < rows_; ++row) source_(row, column, entry->second);
    return entry->second;
  }

 private:
  const Schema& schema_;
  Index rows_;
  const CellSource& source_;
  std::vector<const Column*> inputs_;  // by place
  std::vector<bool> targets_;
  std::map<Index, Cells> cells_;
};

}  // namespace

std::vector<std::optional<ColumnRange>> column_ranges(const Table& table) {
  std::vector<std::optional<ColumnRange>> ranges;
  for (const Field& field : std::span(table.fields).first(std::min(table.layout.columns.size(), kMostRanges)))
    ranges.push_back(range_of_field(table, field));
  return ranges;
}

void refuse_shifted_columns(const Table& table, const Schema& schema, Index rows, const CellSource& source) {
  constexpr Index kMostRows = 200;
  const std::size_t width = table.layout.columns.size();
  if (!(table.layout.numbered || schema.layout.numbered) || schema.layout.ranges.empty() ||
      schema.columns.empty() || width <= schema.columns.size())
    return;
  Readings readings(schema, std::min(rows, kMostRows), source);
  const auto is_assumed = [&](const Reading& reading) {
    return std::ranges::equal(reading, std::span(table.fields).first(width),
                              [&](Index place, const Field& field) {
                                return readings.is_input(place) == (field.role == Role::input);
                              });
  };
  std::vector<Reading> all = readings.of_width(width);
  const auto others = std::ranges::stable_partition(all, is_assumed);
  if (others.empty() || others.size() == all.size()) return;
  const auto misfit = [&](const Reading& reading) { return readings.misfit(reading); };
  const Reading& assumed = *std::ranges::min_element(all.begin(), others.begin(), {}, misfit);
  const Reading& other = *std::ranges::min_element(others, {}, misfit);
  // Clearly worse is by half a column, and by more where neither fits well.
  if (misfit(assumed) < 0.5 + 1.25 * misfit(other)) return;

  std::vector<double> losses(width);
  for (Index j = 0; j < std::ssize(losses); ++j) losses[j] = readings.misfit(j, assumed[j]);
  const Index worst = std::ranges::max_element(losses) - losses.begin();
  throw InputError(fmt::format(
      "{}: the columns seem to be shifted, as by {}: column {}, which starts with {}, does not fit what the "
      "training file had there. Without names in both files, columns match by position: give the {} alone, "
      "or "
      "all the columns under a header in both files",
      table.source, other.front() == kAddedIndex ? "an index" : "one that was removed or moved", worst + 1,
      in_quotes(readings.cells_of(worst).text(0)), counted(std::ssize(schema.columns), "input column")));
}

void refuse_renumbered_inputs(const Table& table, const Schema& schema) {
  // Rows that hold a value past the range, and rows expected at the end that none holds. Each is worth about
  // a unit of log odds or more.
  constexpr double kLeastRows = 7;
  const FileLayout& trained = schema.layout;
  if (table.sparse || trained.ranges.empty()) return;
  const NameIndex places(
      std::span(trained.columns).first(std::min(trained.columns.size(), trained.ranges.size())));
  for (const Field& field : table.fields) {
    if (!field.in_numbers()) continue;
    const Index place = schema.columns.empty() ? field.place : places.find(schema.columns[field.place].name);
    if (place < 0 || place >= std::ssize(trained.ranges)) continue;
    const std::optional<ColumnRange>& range = trained.ranges[place];
    if (!range || !range->whole || range->rising || range->least == range->most ||
        (range->least != 0 && range->least != 1))
      continue;
    const double least = 1 - range->least;
    const double most = range->most + least - range->least;
    bool fits = true;
    bool at_least = false;
    bool at_most = false;
    double evidence = 0;
    for (Index row = 0; row < table.rows && fits; ++row) {
      const double value = number_at(table, field, row);
      if (std::isnan(value)) continue;
      fits = is_whole(value) && value >= least && value <= most;
      at_least = at_least || value == least;
      at_most = at_most || value == most;
      evidence += range->end_share + (value < range->least || value > range->most ? 1 : 0);
    }
    if (!fits || !at_least || !at_most || evidence < kLeastRows) continue;
    throw InputError(fmt::format(
        "{}: column {} runs from {} to {}, where the training data ran from {} to {}. It seems to be counted "
        "from "
        "another number; write it as in training or, if it is meant so, put first a row in which it is {}",
        table.source, in_quotes(field.name), least, most, range->least, range->most,
        range->least == 0 ? 0 : range->most));
  }
}

}  // namespace ilsvm
