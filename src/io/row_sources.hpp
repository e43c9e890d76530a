#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/splits.hpp"
#include "io/formats/read_report.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// The training rows and the held-out rows of a split.
struct SplitData {
  Dataset kept;
  Dataset held_out;
};

/// The tables whose rows, one after another, make a data set. They have given their numbers to it.
class RowSources {
 public:
  /// `schema` is the one by which the table was encoded.
  void add(Table table, const Schema& schema);
  /// Says that the first table decided the schema, with these remarks.
  void set_inferred(ReadReport remarks) { inferred_ = std::move(remarks); }

  /// As Table::where.
  std::string where(Index row) const;

  /// Splits the data set as though the held-out rows had been in a test file: the kept rows alone decide the
  /// columns, categories, origins, labels and tasks. `report`, that of the whole, is brought into line.
  SplitData split(const Dataset& data, const Split& split, ReadReport& report) const;
  /// FileLayout::ranges for these rows of `data`, which are in order.
  std::vector<std::optional<ColumnRange>> ranges_of(const Dataset& data, std::span<const Index> rows) const;

 private:
  std::optional<Schema> schema_of(const Dataset& data, std::span<const Index> rows, ReadReport& report) const;
  Dataset encode_again(const Dataset& data, std::span<const Index> rows, const Schema& schema,
                       ReadReport& report) const;

  std::vector<Table> tables_;
  std::optional<ReadReport> inferred_;
};

/// Takes the table's numbers.
Dataset encode_table(Table& table, const Schema& schema, bool training, ReadReport& report);
/// Gives the last rows of `all` their side values and numbers. The two must share their levels.
void copy_constraint_columns(const Targets& last_rows, Targets& all);
void append_dataset(Dataset& data, const Dataset& more);

}  // namespace ilsvm
