#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/counters.hpp"
#include "io/formats/read_report.hpp"

namespace ilsvm {

/// What becomes of the columns that count the rows.
class CounterFindings {
 public:
  /// `values` has one for each row of `targets`; for a date, its trend.
  void add(const Column& column, std::span<const double> values, const Targets& targets);
  /// Takes them out of `columns`, unless no others would be left. `remedy` names the way to keep them.
  void leave_out(std::vector<Column>& columns, std::string_view remedy, ReadReport& report) const;

 private:
  std::vector<std::string> leaks_;
  std::vector<std::string> numberings_;
  std::vector<std::string> doubtful_;
  std::vector<std::string> trends_;
  std::vector<std::string> drifting_dates_;
};

/// The same for rows that had no file. Unnamed columns are called 1, 2, ..., and stay in the schema's layout.
Dataset without_counters(Dataset data, std::span<const std::string> kept, std::string_view remedy,
                         ReadReport& report);

/// For sparse rows, whose inputs cannot be left out.
void warn_of_sparse_counters(const Dataset& data, ReadReport& report);

}  // namespace ilsvm
