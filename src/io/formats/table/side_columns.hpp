#pragma once

#include <string>
#include <vector>

#include "io/formats/read_report.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// Gathers the columns that constraints name from the tables of one data set, so that a value has one number
/// in them all.
class SideColumns {
 public:
  /// Call it before the table is encoded, which rewrites its dates.
  void add(const Table& table, bool test);
  /// Gives each part the columns that any table of training rows had, with gaps for the tables without them.
  void attach(Targets& train, Targets* test, ReadReport& report) const;

 private:
  struct Part {
    std::string source;
    bool test = false;
    Index rows = 0;
    std::vector<Field> fields;  // with slots in `cells`
    std::vector<Cells> cells;

    const Field* find(const std::string& name) const;
  };

  /// Null for a column of numbers.
  std::shared_ptr<const std::vector<std::string>> levels_of(const Field& first, ReadReport& report) const;

  std::vector<Part> parts_;
};

}  // namespace ilsvm
