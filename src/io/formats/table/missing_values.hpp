#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/read_report.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// What marks a missing value: an empty cell, a listed word, or any spelling of a listed number.
class MissingValues {
 public:
  /// With `literal`, a number is only a word, which matches as it is spelled.
  explicit MissingValues(std::span<const std::string> marks = {}, bool literal = false);

  bool contains(std::string_view cell, char decimal = '.') const;
  bool contains(double number) const { return !numbers_.empty() && std::ranges::contains(numbers_, number); }
  bool has_numbers() const { return !numbers_.empty(); }
  /// Whether a cell must be seen as text before it is taken for a number.
  bool has_literal_numbers() const { return literal_numbers_; }

  /// The same marks, for a column in which these are values.
  MissingValues except(std::span<const std::string> values) const;
  MissingValues except_zero() const;

 private:
  std::vector<std::string> words_;
  std::vector<double> numbers_;
  std::vector<std::string> values_;
  std::size_t longest_ = 0;
  bool literal_numbers_ = false;
};

/// NA is also a code, as for North America or Namibia. Under the default marks, a training file is read with
/// these as values, and settle_code_marks() then decides for each column.
inline const std::vector<std::string> kCodeMarks{"NA", "na"};

/// Among codes like it, NA is a category or a task, and in a target a question. Elsewhere it is missing.
void settle_code_marks(Table& table, ReadReport& report);

}  // namespace ilsvm
