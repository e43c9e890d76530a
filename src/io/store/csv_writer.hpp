#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Builds RFC 4180 text, one cell at a time.
class CsvWriter {
 public:
  /// Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers such as -1 or +1, and
  /// signs on their own, stay as they are.
  CsvWriter& text(std::string_view cell);
  /// The shortest digits that read back exactly. NaN and infinities leave the cell empty.
  CsvWriter& number(double cell);
  CsvWriter& number(float cell);
  void end_row();
  /// From now on text gets no apostrophe, for output that a program will read.
  void set_verbatim(bool verbatim) { verbatim_ = verbatim; }

  /// What was written since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  void start_cell();

  std::string text_;
  std::size_t cells_in_row_ = 0;
  bool verbatim_ = false;
};

/// The text of `rows` rows, in consecutive pieces, written on all threads. `write` gives one row's cells.
std::vector<std::string> csv_rows(Index rows, const std::function<void(CsvWriter&, Index)>& write);

}  // namespace ilsvm
