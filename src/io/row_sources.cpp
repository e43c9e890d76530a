#include "io/row_sources.hpp"

#include <algorithm>
#include <utility>

#include "data/counters.hpp"
#include "data/input_names.hpp"
#include "io/formats/table/column_ranges.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/reshape.hpp"
#include "io/formats/text/libsvm_indices.hpp"

namespace ilsvm {
namespace {

/// Those of `rows`, which are in order, that lie in the range.
std::span<const Index> rows_within(std::span<const Index> rows, Range range) {
  return {std::ranges::lower_bound(rows, range.begin), std::ranges::lower_bound(rows, range.end)};
}

/// Gives each numeric input of the table the origin that suits these rows.
void find_origins_again(Table& table, const Schema& schema, const Rows& rows) {
  constexpr Index kTellingRows = 64;  // values that lie far apart, for their size, show it at once
  if (table.sparse || schema.columns.empty()) return;
  const std::vector<Range> inputs = column_spans(schema);
  for (Field& field : table.fields) {
    if (!field.in_numbers()) continue;
    OriginFinder finder;
    for (Index i = 0; i < rows.rows() && !(i == kTellingRows && finder.scattered()); ++i)
      finder.add(input_value(rows, i, inputs[field.place].begin) + field.origin);
    field.origin = finder.origin();
  }
}

Index used_width(const Rows& rows) {
  Index width = 0;
  for (Index i = 0; i < rows.rows(); ++i) {
    if (const RowEntries row = rows.row(i); !row.columns.empty())
      width = std::max<Index>(width, row.columns.back() + 1);
  }
  return width;
}

bool encodes_alike(Schema first, const Schema& second) {
  first.layout = second.layout;
  return first == second;
}

void replace_remarks(std::vector<std::string>& all, const std::vector<std::string>& outdated,
                     const std::vector<std::string>& current) {
  const auto lacks = [](const std::vector<std::string>& list, const std::string& remark) {
    return !std::ranges::contains(list, remark);
  };
  std::erase_if(
      all, [&](const std::string& remark) { return !lacks(outdated, remark) && lacks(current, remark); });
  for (const std::string& remark : current) {
    if (lacks(all, remark)) all.push_back(remark);
  }
}

}  // namespace

Dataset encode_table(Table& table, const Schema& schema, bool training, ReadReport& report) {
  TableEncoder encoder(schema, report);
  Targets targets = encoder.targets(table);
  Rows rows = encoder.inputs(table);
  encoder.finish(table.source, training);
  return {schema, std::move(rows), std::move(targets)};
}

void copy_constraint_columns(const Targets& last_rows, Targets& all) {
  const Index first = all.rows() - last_rows.rows();
  if (!all.number.empty()) std::ranges::copy(last_rows.number, all.number.begin() + first);
  for (SideColumn& column : all.side) {
    const auto own = std::ranges::find(last_rows.side, column.name, &SideColumn::name);
    if (own != last_rows.side.end()) std::ranges::copy(own->values, column.values.begin() + first);
  }
}

void append_dataset(Dataset& data, const Dataset& more) {
  const Index first = data.targets.rows();
  data.rows = concatenate(std::vector{data.rows, more.rows});
  data.targets = data.targets.with_unlabelled(more.targets.rows());
  std::ranges::copy(more.targets.values.flat(),
                    data.targets.values.data() + first * data.targets.values.cols());
  if (!more.targets.task.empty()) std::ranges::copy(more.targets.task, data.targets.task.begin() + first);
  if (!data.targets.group.empty()) std::ranges::copy(more.targets.group, data.targets.group.begin() + first);
  if (!data.targets.time.empty()) std::ranges::copy(more.targets.time, data.targets.time.begin() + first);
  copy_constraint_columns(more.targets, data.targets);
}

void RowSources::add(Table table, const Schema& schema) {
  table.dense = {};
  if (table.sparse) table.sparse.emplace();
  for (Field& field : table.fields) {
    if (field.role == Role::input && !schema.columns.empty()) field.name = schema.columns[field.place].name;
  }
  tables_.push_back(std::move(table));
}

std::string RowSources::where(Index row) const {
  for (const Table& table : tables_) {
    if (row < table.rows) return table.where(row);
    row -= table.rows;
  }
  return "row " + std::to_string(row + 1);
}

std::vector<std::optional<ColumnRange>> RowSources::ranges_of(const Dataset& data,
                                                              std::span<const Index> rows) const {
  constexpr std::size_t kMostRows = 1000;
  const Table& table = tables_.front();
  if (table.sparse) return {};
  const std::span<const Index> own = rows_within(rows, {0, table.rows});
  // Of a very wide table, fewer.
  const std::size_t most =
      std::clamp<std::size_t>(kMostRows * kMostRows / table.fields.size(), 10, kMostRows);
  std::vector<Index> sample(std::min(own.size(), most));
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = own[i * own.size() / sample.size()];
  Table part = select_cells(table, sample);
  restore_numbers(part, data.schema, data.rows.select(sample));
  return column_ranges(part);
}

std::optional<Schema> RowSources::schema_of(const Dataset& data, std::span<const Index> rows,
                                            ReadReport& report) const {
  if (!inferred_) return std::nullopt;
  const std::span<const Index> own = rows_within(rows, {0, tables_.front().rows});
  Table part = select_cells(tables_.front(), own);
  const Rows inputs = data.rows.select(own);
  find_origins_again(part, data.schema, inputs);
  // Such a file has no stated width: its highest index gives it.
  if (part.layout.format == "libsvm" && used_width(data.rows) == part.width) part.width = used_width(inputs);
  reopen_inputs(part);
  ReadReport remarks;
  Schema schema = narrow_schema(part, data.schema, remarks);
  if (schema.inputs == 0 || schema.targets.empty() != data.schema.targets.empty()) return std::nullopt;
  if (!schema.layout.index_uses.empty())
    record_index_uses(inputs.rows(), schema.inputs, [&](Index i) { return inputs.row(i); }, schema.layout);
  schema.layout.ranges = ranges_of(data, rows);
  replace_remarks(report.notes, inferred_->notes, remarks.notes);
  replace_remarks(report.warnings, inferred_->warnings, remarks.warnings);
  return schema;
}

Dataset RowSources::encode_again(const Dataset& data, std::span<const Index> rows, const Schema& schema,
                                 ReadReport& report) const {
  std::optional<Dataset> all;
  Index first = 0;
  for (const Table& table : tables_) {
    const std::span<const Index> own = rows_within(rows, {first, first + table.rows});
    std::vector<Index> places(own.begin(), own.end());
    for (Index& place : places) place -= first;
    first += table.rows;
    if (own.empty()) continue;
    Table part = select_cells(table, places);
    restore_numbers(part, data.schema, data.rows.select(own));
    adopt_schema(part, schema);
    Dataset encoded = encode_table(part, schema, /*training=*/false, report);
    if (all) {
      append_dataset(*all, encoded);
    } else {
      all = std::move(encoded);
    }
  }
  if (!all) return {};
  Targets placed = data.targets.select(rows);
  all->targets.group = std::move(placed.group);
  all->targets.time = std::move(placed.time);
  all->targets.side = std::move(placed.side);
  all->targets.number = std::move(placed.number);
  return std::move(*all);
}

SplitData RowSources::split(const Dataset& data, const Split& split, ReadReport& report) const {
  const std::optional<Schema> schema = schema_of(data, split.kept, report);
  if (!schema || encodes_alike(*schema, data.schema)) {
    SplitData parts{data.select(split.kept), data.select(split.held_out)};
    if (schema) parts.kept.schema = parts.held_out.schema = *schema;
    return parts;
  }
  ReadReport of_kept;
  ReadReport of_held_out;
  SplitData parts;
  parts.kept = encode_again(data, split.kept, *schema, of_kept);
  parts.held_out = encode_again(data, split.held_out, *schema, of_held_out);
  replace_remarks(report.warnings, {}, of_held_out.warnings);
  report.unseen_categories += of_held_out.unseen_categories;
  report.unseen_classes = std::move(of_held_out.unseen_classes);
  return parts;
}

}  // namespace ilsvm
