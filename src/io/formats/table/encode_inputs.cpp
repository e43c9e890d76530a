#include <fmt/core.h>

#include <algorithm>

#include "data/input_names.hpp"
#include "data/number.hpp"
#include "io/formats/table/column_ranges.hpp"
#include "io/formats/table/dates.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/reader.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr float kMissingInput = std::numeric_limits<float>::quiet_NaN();

Index count_missing(std::span<const float> values) {
  Index count = 0;
  for (const float value : values) count += std::isnan(value) ? 1 : 0;
  return count;
}

/// Whether indicators make the rows so empty that they are better stored sparse.
bool mostly_indicators(const Schema& schema) { return schema.inputs > 256 + 8 * std::ssize(schema.columns); }

}  // namespace

/// An input column that the table keeps as cells.
struct TableEncoder::CellColumn {
  const Cells& cells;
  const Column& column;
  Index first_input;
  std::vector<std::int32_t> category;

  /// A column of one value and blanks says yes or no. Imputing the blanks would make it constant.
  bool is_tick() const { return column.categories.size() == 1; }
  /// Among many categories, imputing a gap would take an entry for each.
  bool imputes_gaps() const { return !is_tick() && !column.pooled; }

  template <class Put>
  void write(Index row, const Put& put) const {
    if (column.date) {
      std::array<float, 1 + 2 * kCycleNames.size()> inputs{};
      fill_date_inputs(column, cells.number(row) - column.origin, inputs);
      for (Index k = 0; k < column.width(); ++k) put(first_input + k, inputs[k]);
    } else if (column.categories.empty()) {
      put(first_input, static_cast<float>(cells.number(row) - column.origin));
    } else if (cells.missing(row) && imputes_gaps()) {
      for (Index c = 0; c < std::ssize(column.categories); ++c) put(first_input + c, kMissingInput);
    } else if (category[row] != NameIndex::kAbsent) {
      put(first_input + category[row], 1.0F);
    }
  }
};

TableEncoder::TableEncoder(const Schema& schema, ReadReport& report)
    : schema_(schema),
      report_(report),
      answers_(schema.problem == Problem::multiclass ? schema.classes : schema.targets),
      tasks_(schema.tasks) {
  Index next = 0;
  for (const Column& column : schema.columns) {
    if (!column.categories.empty()) categories_.emplace(std::ssize(first_inputs_), column.categories);
    first_inputs_.push_back(next);
    next += column.width();
  }
}

std::vector<std::int32_t> TableEncoder::match(const Table& table, const Field& field, const Cells& cells,
                                              std::span<const std::string> names,
                                              const NameIndex& index) const {
  if (!schema_.layout.literal) refuse_recoded(table, field, cells, names);
  return match_cells(cells, index, schema_.layout.literal);
}

std::vector<TableEncoder::CellColumn> TableEncoder::cell_columns(Table& table) {
  std::vector<CellColumn> columns;
  double entries = 0;
  for (Field& field : table.fields) {
    if (field.role != Role::input || !field.in_cells()) continue;
    const Cells& cells = table.cells[field.slot];
    CellColumn encoded{cells, schema_.columns[field.place], first_inputs_[field.place], {}};
    if (const std::optional<DateInputs>& date = encoded.column.date) {
      field.dates.trained_order = date->order;
      field.dates.time_alone = date->parts == DateInputs::Parts::time;
      turn_into_days(table, field);
      report_.used_keys.insert("data.date_order");
    }
    const Index missing = cells.rows() - cells.present();
    if (encoded.imputes_gaps()) missing_inputs_ += missing;
    entries +=
        static_cast<double>(cells.rows() + (encoded.imputes_gaps() ? missing * encoded.column.width() : 0));
    if (encoded.column.categories.empty()) {
      if (const Level* word = cells.first_word(); word != nullptr && (field.times || !field.side.empty()))
        refuse_word(table.where(word->first_row), field.name, word->text, /*training=*/false);
      for (Index i = 0; i < cells.rows(); ++i) {
        if (overflows_float(cells.number(i)))
          refuse_unfit_number(table.where(i), field.name, cells.number(i));
      }
    } else {
      encoded.category = match(table, field, cells, encoded.column.categories, categories_.at(field.place));
      const Index unseen = std::ranges::count(encoded.category, NameIndex::kAbsent) - missing;
      if (unseen > 0) unseen_categories_[field.place] += unseen;
      if (unseen < cells.present()) columns_with_seen_.insert(field.place);
      if (encoded.column.pooled) {
        const auto gap =
            static_cast<std::int32_t>(categories_.at(field.place).find(std::string(kGapCategory)));
        for (Index i = 0; i < cells.rows(); ++i) {
          if (cells.missing(i)) encoded.category[i] = gap;
        }
      }
    }
    columns.push_back(std::move(encoded));
  }
  require_memory(12 * entries, "the categories of " + table.source);
  return columns;
}

Rows TableEncoder::inputs(Table& table) {
  if (table.later && table.earlier_rows == 0) refuse_renumbered_inputs(table, schema_);
  missing_inputs_ +=
      count_missing(table.sparse ? std::span<const float>(table.sparse->values)
                                 : std::span<const float>(table.dense.data(), table.dense.size()));
  const std::vector<CellColumn> columns = cell_columns(table);
  const Index width = schema_.inputs;
  if (columns.empty() && !table.sparse) return std::move(table.dense).into_rows(table.rows, width);
  if (columns.empty()) {
    table.sparse->cols = width;
    return Rows(std::move(*table.sparse));
  }

  std::vector<Index> input_of_slot(table.width);
  for (const Field& field : table.fields) {
    if (field.in_numbers()) input_of_slot[field.slot] = first_inputs_[field.place];
  }
  const auto write_row = [&](Index row, const auto& put) {
    const RowEntries numbers = table.numbers(row);
    for (std::size_t k = 0; k < numbers.values.size(); ++k) {
      put(input_of_slot[table.sparse ? numbers.columns[k] : k], numbers.values[k]);
    }
    for (const CellColumn& column : columns) column.write(row, put);
  };

  if (table.sparse || mostly_indicators(schema_)) {
    SparseMatrix matrix{.cols = width};
    for (Index i = 0; i < table.rows; ++i) {
      write_row(i, [&](Index input, float value) {
        matrix.columns.push_back(static_cast<std::int32_t>(input));
        matrix.values.push_back(value);
      });
      end_row(matrix);
    }
    return Rows(std::move(matrix));
  }

  // Rows only grow, so from the last to the first each can be widened where it lies.
  require_memory(4.0 * static_cast<double>(table.rows * width), "the inputs of " + table.source);
  table.dense.resize(table.rows * width);
  std::vector<float> row(width);
  for (Index i = table.rows - 1; i >= 0; --i) {
    std::ranges::fill(row, 0.0F);
    write_row(i, [&](Index input, float value) { row[input] = value; });
    std::ranges::copy(row, table.dense.data() + i * width);
  }
  return std::move(table.dense).into_rows(table.rows, width);
}

void TableEncoder::finish(const std::string& source, bool training) {
  const auto warn = [&](const std::string& text) { report_.warnings.push_back(source + ": " + text); };
  report_.missing_inputs += missing_inputs_;
  if (missing_inputs_ > 0) {
    report_.notes.push_back(fmt::format("{}: {}, imputed from the training rows", source,
                                        counted(missing_inputs_, "missing input")));
  }
  if (rows_without_answers_ > 0) {
    warn(fmt::format("{} with a missing target (an empty cell, or a word of data.missing such as NA), {}",
                     counted(rows_without_answers_, "row"),
                     training ? "taken as unlabelled" : "left out of the metrics"));
  }
  for (const auto& [place, count] : training ? decltype(unseen_categories_){} : unseen_categories_) {
    report_.unseen_categories += count;
    const std::string& column = schema_.columns[place].name;
    // Among many categories, some are bound to be new.
    if (schema_.columns[place].pooled && columns_with_seen_.contains(place)) {
      report_.notes.push_back(fmt::format("{}: {} of column {} with a rare or unseen category", source,
                                          counted(count, "cell"), in_quotes(column)));
      continue;
    }
    warn(fmt::format("{} of column {} with an unseen category, read as none of the known ones{}",
                     counted(count, "cell"), in_quotes(column),
                     columns_with_seen_.contains(place)
                         ? ""
                         : ". Every value of the column is unseen, so it tells the model nothing; if they "
                           "are the training values under other names, write them as in training"));
  }
  if (unseen_class_rows_ > 0) {
    warn(fmt::format("{} with a class unseen in training ({}), counted as wrong",
                     counted(unseen_class_rows_, "row"), name_list(report_.unseen_classes)));
  }
  if (!unseen_labels_.empty()) {
    warn("labels unseen in training are left out of the metrics: " +
         name_list(std::vector(unseen_labels_.begin(), unseen_labels_.end())));
  }
  if (unseen_task_rows_ > 0) {
    warn(counted(unseen_task_rows_, "row") +
         " without a task seen in training, served by what all tasks have in common");
  }
}

}  // namespace ilsvm
