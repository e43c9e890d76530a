#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/number.hpp"
#include "io/formats/text/text_source.hpp"

namespace ilsvm {

struct CsvSyntax {
  static constexpr char kNoQuote = '\0';

  char delimiter = ',';
  char quote = '"';
};

/// Walks through the cells of a block, as RFC 4180 has them. A quote matters only at the start of a cell.
/// With a space as the delimiter, any run of spaces and tabs separates cells.
class CsvCursor {
 public:
  CsvCursor(TextBlock& block, CsvSyntax syntax, const std::string& source)
      : next_(block.text.data()),
        end_(next_ + block.text.size()),
        delimiter_(syntax.delimiter),
        quote_(syntax.quote),
        line_(block.first_line),
        source_(source) {}

  /// Moves to the next record that has anything in it. False at the end of the block. `blank_lines` receives
  /// those passed over that are rows of empty cells: lines of delimiters, or any line of a single column.
  bool start_record(std::vector<Index>* blank_lines = nullptr, bool one_column = false);
  /// Moves past the record if it is this one line of text.
  bool skip_line(std::string_view text);
  /// Takes a cell, without its padding and quotes.
  std::string_view take_cell();
  /// Takes a cell if it is a bare number, as most are.
  bool take_number(double& value, char decimal) {
    const char* last = scan_number(next_, end_, value, decimal);
    if (last == nullptr || (*last != delimiter_ && *last != '\n')) return false;
    next_ += last - next_;
    return true;
  }
  /// After a cell: moves to the next one, or returns false and moves past the end of the record.
  bool more_cells() {
    if (delimiter_ == ' ') {
      skip_padding();
      if (*next_ != '\n') return true;
    }
    if (*next_++ != '\n') return true;
    ++line_;
    return false;
  }

  const char* position() const { return next_; }
  Index line() const { return line_; }
  Index quoted_cells() const { return quoted_cells_; }

 private:
  bool is_padding(char c) const { return c == ' ' || c == '\r' || (c == '\t' && delimiter_ != '\t'); }
  void skip_padding() {
    while (is_padding(*next_)) ++next_;
  }
  std::string_view take_quoted();

  char* next_;
  char* end_;
  char delimiter_;
  char quote_;
  Index line_;
  Index quoted_cells_ = 0;
  const std::string& source_;
};

/// The length of the whole records that a text starts with, minding line ends inside quotes.
std::size_t whole_csv_records(std::string_view text, CsvSyntax syntax);

}  // namespace ilsvm
