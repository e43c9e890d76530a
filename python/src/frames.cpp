// Frames with columns of words or dates go through the same encoder as CSV files, and so give the same
// inputs.
#include "bindings.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/split_columns.hpp"
#include "io/store/schema_value.hpp"

namespace ilsvm::python {
namespace {

using Words = std::vector<std::string>;  // an empty one is a missing value
/// The name, the origin, the words unless the column is among the numbers, and whether it is declared
/// categorical.
using FrameColumn = std::tuple<std::string, double, std::optional<Words>, bool>;

Table to_table(const Rows& numbers, const std::vector<FrameColumn>& columns) {
  Table table{.source = "X", .rows = numbers.rows()};
  for (const auto& [name, origin, words, declared] : columns) {
    Field field{.name = name, .origin = origin, .place = std::ssize(table.fields)};
    field.slot = words ? std::ssize(table.cells) : table.width++;
    if (words) {
      field.kind = declared ? Kind::category : Kind::unknown;
      table.cells.push_back(to_cells(*words));
    }
    table.fields.push_back(std::move(field));
    table.layout.columns.push_back(name);
  }
  table.dense.resize(table.rows * table.width);
  for (Index i = 0; i < table.rows; ++i)
    std::ranges::copy(numbers.row(i).values, table.dense.data() + i * table.width);
  return table;
}

/// Without a schema, the columns decide one. With it, they are its columns, in its order.
nb::tuple encode_frame(const Rows& numbers, const std::vector<FrameColumn>& columns, nb::handle given) {
  const bool training = given.is_none();
  Schema schema = training ? Schema() : to_schema(from_python(given));
  ReadReport report;
  Rows rows = without_gil([&] {
    Table table = to_table(numbers, columns);
    table.later = !training;
    if (training) schema = infer_schema(table, {}, report);
    TableEncoder encoder(schema, report);
    Rows encoded = encoder.inputs(table);
    encoder.finish(table.source, training);
    return encoded;
  });
  return nb::make_tuple(std::move(rows), to_python(to_value(schema)), report.warnings);
}

std::vector<std::int32_t> match_words(const Words& words, const Words& names, bool literal) {
  const Cells cells = to_cells(words);
  if (!literal)
    refuse_recoded({.source = "X", .later = true}, {.name = "task", .role = Role::task}, cells, names);
  return match_cells(cells, NameIndex(names), literal);
}

/// Reads groups and times as the columns of data.group and data.time are read.
Dataset with_splits(Dataset data, const std::optional<Words>& groups, const std::optional<Words>& times) {
  Table table{.source = "X", .rows = data.rows.rows()};
  const auto add = [&](Field field, const Words& words) {
    if (std::ssize(words) != table.rows) throw InputError(field.name + " must have an entry for each row");
    field.slot = std::ssize(table.cells);
    table.fields.push_back(std::move(field));
    table.cells.push_back(to_cells(words));
  };
  if (groups) add({.name = "groups", .role = Role::group, .groups = true}, *groups);
  if (times) add({.name = "times", .role = Role::time, .times = true}, *times);
  SplitColumns().read(table, data.targets);
  return data;
}

}  // namespace

Cells to_cells(const Words& words) {
  Cells cells;
  for (const std::string& word : words) cells.add(word);
  return cells;
}

void bind_frames(nb::module_& module) {
  module.def("encode_frame", encode_frame, "numbers"_a, "columns"_a, "schema"_a.none());
  module.def("with_splits", with_splits, "data"_a, "groups"_a.none(), "times"_a.none(), WithoutGil());
  module.def("match_words", match_words, "words"_a, "names"_a, "literal"_a, WithoutGil());
}

}  // namespace ilsvm::python
