#include "io/formats/table/reshape.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "data/input_names.hpp"
#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

void shift_numbers(Table& table, Field& field, double origin) {
  if (origin == field.origin || table.sparse) return;
  for (Index row = 0; row < table.rows; ++row) {
    float& value = table.dense.data()[row * table.width + field.slot];
    value = static_cast<float>(value - (origin - field.origin));
  }
  field.origin = origin;
}

void drop_inputs_from(SparseMatrix& matrix, Index width) {
  SparseMatrix kept{.cols = width};
  for (std::size_t row = 1; row < matrix.offsets.size(); ++row) {
    for (auto k = matrix.offsets[row - 1]; k < matrix.offsets[row] && matrix.columns[k] < width; ++k) {
      kept.columns.push_back(matrix.columns[k]);
      kept.values.push_back(matrix.values[k]);
    }
    end_row(kept);
  }
  matrix = std::move(kept);
}

template <class T>
std::vector<T> entries_at(const std::vector<T>& all, std::span<const Index> rows) {
  std::vector<T> some(all.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[rows[i]];
  return some;
}

}  // namespace

Cells Cells::select(std::span<const Index> rows) const {
  Cells part;
  std::vector<std::int32_t> new_code(levels_.size(), kMissingCode);
  for (const Index row : rows) {
    if (missing(row)) {
      part.codes_.push_back(kMissingCode);
    } else if (level(row) < 0) {
      part.add(number(row));
    } else {
      std::int32_t& code = new_code[level(row)];
      if (code == kMissingCode) {
        code = static_cast<std::int32_t>(part.levels_.size());
        Level& added = part.levels_.emplace_back(levels_[level(row)]);
        added.count = 0;
        added.first_row = part.rows();
      }
      ++part.levels_[code].count;
      ++part.present_;
      part.codes_.push_back(code);
    }
  }
  return part;
}

void move_to_cells(Table& table, std::span<const Index> slots) {
  for (Field& field : table.fields) {
    if (!field.in_numbers()) continue;
    const auto place = std::ranges::lower_bound(slots, field.slot);
    if (place == slots.end() || *place != field.slot) {
      field.slot -= place - slots.begin();
      continue;
    }
    Cells& cells = table.cells.emplace_back();
    for (Index row = 0; row < table.rows; ++row)
      cells.add(table.numbers(row).values[field.slot] + field.origin);
    field.kind = Kind::unknown;
    field.slot = std::ssize(table.cells) - 1;
  }
  std::vector<Index> staying;
  for (Index slot = 0; slot < table.width; ++slot) {
    if (!std::ranges::binary_search(slots, slot)) staying.push_back(slot);
  }
  float* next = table.dense.data();
  for (Index row = 0; row < table.rows; ++row) {
    for (const Index slot : staying) *next++ = table.numbers(row).values[slot];
  }
  table.width = std::ssize(staying);
  table.dense.resize(table.rows * table.width);
}

void reopen_inputs(Table& table) {
  for (Field& field : table.fields) {
    if (field.role == Role::skipped && field.slot >= 0) field.role = Role::input;
  }
}

void adopt_schema(Table& table, const Schema& schema) {
  if (table.layout.columns.empty()) {
    if (table.sparse && schema.inputs < table.width) drop_inputs_from(*table.sparse, schema.inputs);
    return;
  }
  reopen_inputs(table);
  std::unordered_map<std::string_view, Index> open;  // the places of the columns that have no field yet
  for (const Column& column : schema.columns) open.emplace(column.name, std::ssize(open));
  std::vector<Index> unwanted;
  for (const Field& field : table.fields) {
    if (field.in_numbers() && !open.empty() && !open.contains(field.name)) unwanted.push_back(field.slot);
  }
  std::ranges::sort(unwanted);
  if (!unwanted.empty() && !table.sparse) move_to_cells(table, unwanted);
  Index plain = 0;
  bool fits = true;
  for (Field& field : table.fields) {
    if (field.role != Role::input) continue;
    if (schema.columns.empty()) {
      field.place = plain++;
    } else if (const auto column = open.extract(field.name)) {
      field.place = column.mapped();
    } else {
      fits = fits && !field.in_numbers();
      field.role = Role::skipped;
    }
    if (field.in_numbers())
      shift_numbers(table, field, schema.columns.empty() ? 0 : schema.columns[field.place].origin);
  }
  if (!fits || (schema.columns.empty() && plain != schema.inputs))
    throw InputError(table.source + " does not have the columns of the model");
  for (const auto& [name, place] : open) {
    table.fields.push_back(
        {.name = std::string(name), .kind = Kind::unknown, .place = place, .slot = std::ssize(table.cells)});
    Cells& cells = table.cells.emplace_back();
    for (Index row = 0; row < table.rows; ++row) cells.add(std::nan(""));
  }
}

Table select_cells(const Table& table, std::span<const Index> rows) {
  Table part{.source = table.source,
             .fields = table.fields,
             .layout = table.layout,
             .problem = table.problem,
             .known_classes = table.known_classes,
             .first_index = table.first_index,
             .image_height = table.image_height,
             .rows = std::ssize(rows),
             .width = table.width,
             .weights = entries_at(table.weights, rows),
             .lines = entries_at(table.lines, rows)};
  if (table.sparse) part.sparse.emplace();
  for (const Cells& cells : table.cells) part.cells.push_back(cells.select(rows));
  return part;
}

void restore_numbers(Table& table, const Schema& schema, const Rows& rows) {
  constexpr Index kNoSlot = -1;
  std::vector<Index> slot_of_input(table.layout.columns.empty() ? 0 : rows.cols(), kNoSlot);
  const std::vector<Range> inputs = slot_of_input.empty() ? std::vector<Range>() : column_spans(schema);
  for (const Field& field : table.fields) {
    if (field.in_numbers()) slot_of_input[inputs[field.place].begin] = field.slot;
  }
  if (!table.sparse) {
    table.dense.resize(table.rows * table.width);
    std::fill_n(table.dense.data(), table.dense.size(), 0.0F);
  }
  for (Index i = 0; i < table.rows; ++i) {
    const RowEntries row = rows.row(i);
    for (Index k = 0; k < std::ssize(row.values); ++k) {
      const Index input = rows.sparse() ? row.columns[k] : k;
      const Index slot = slot_of_input.empty() ? input : slot_of_input[input];
      if (slot == kNoSlot) continue;
      if (table.sparse) {
        table.sparse->columns.push_back(static_cast<std::int32_t>(slot));
        table.sparse->values.push_back(row.values[k]);
      } else {
        table.dense.data()[i * table.width + slot] = row.values[k];
      }
    }
    if (table.sparse) end_row(*table.sparse);
  }
}

}  // namespace ilsvm
