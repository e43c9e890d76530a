#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "data/names.hpp"
#include "io/formats/read_report.hpp"
#include "io/formats/table/match_values.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// Turns the tables of one file into rows and targets of a schema, and counts what did not fit it.
class TableEncoder {
 public:
  TableEncoder(const Schema& schema, ReadReport& report);

  Targets targets(const Table& table);
  /// Takes the table's numbers, so that the inputs are never held twice.
  Rows inputs(Table& table);
  /// Reports on the whole file.
  void finish(const std::string& source, bool training);

 private:
  struct CellColumn;

  std::vector<CellColumn> cell_columns(Table& table);
  /// match_cells(), after refuse_recoded(). `index` is that of `names`.
  std::vector<std::int32_t> match(const Table& table, const Field& field, const Cells& cells,
                                  std::span<const std::string> names, const NameIndex& index) const;
  void encode_classes(const Table& table, const Field& field, Targets& targets);
  void encode_label_lists(const Table& table, const Field& field, Targets& targets);
  void encode_tasks(const Table& table, const Field& field, Targets& targets);

  const Schema& schema_;
  ReadReport& report_;
  std::vector<Index> first_inputs_;  // of each column
  std::map<Index, NameIndex> categories_;
  NameIndex answers_;  // classes or labels
  NameIndex tasks_;

  Index missing_inputs_ = 0;
  Index rows_without_answers_ = 0;
  std::map<Index, Index> unseen_categories_;  // by column
  std::set<Index> columns_with_seen_;
  Index unseen_class_rows_ = 0;
  Index unseen_task_rows_ = 0;
  std::set<std::string> unseen_labels_;
};

}  // namespace ilsvm
