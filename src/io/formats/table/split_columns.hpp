#pragma once

#include <string>
#include <unordered_map>

#include "ilsvm/options/data.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// Reads the columns of data.group and data.time, from the training table and then from later ones, so that a
/// group has one number in all.
class SplitColumns {
 public:
  /// Sets Targets::group and Targets::time, where the table has their columns. In the first table, a gap is
  /// an InputError, and so is a column of one value.
  void read(Table& table, Targets& targets);
  /// Names the columns as the first table does, since its options may give a number or a pattern.
  void name_in(DataOptions& options) const;

 private:
  std::vector<std::int32_t> groups(const Cells& cells);
  std::vector<double> times(const Table& table, Field& field);

  std::string group_column_;
  std::string time_column_;
  std::unordered_map<std::string, std::int32_t> numbers_;
  std::optional<bool> dated_;  // whether the first table's times are dates
  std::optional<DateOrder> order_;
};

}  // namespace ilsvm
