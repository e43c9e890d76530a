#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "data/number.hpp"
#include "io/formats/table/reader.hpp"
#include "io/formats/text/text_source.hpp"

namespace ilsvm {

/// The rows of one block of text, laid out as in a Table.
struct ParsedRows {
  std::vector<float> dense;
  SparseMatrix sparse;
  std::vector<std::string_view> cells;  ///< a row after the other; they point into the block
  std::vector<float> weights;
  std::vector<Index> lines;
  std::vector<Index> blank_lines;  ///< rows without values, which count only if a row follows them
};

/// Reads a text format: cuts the file into blocks, parses them in parallel, and appends their rows in order.
class TextReader : public TableReader {
 public:
  TextReader(const ReadRequest& request, TextSource source, bool csv = false)
      : TableReader(request, csv), source_(std::move(source)) {}

  bool read() override;

 protected:
  virtual std::size_t whole_records(std::string_view text) const { return whole_lines(text); }
  /// Called from several threads. It may rewrite the block's text, to undo escapes.
  virtual void parse(TextBlock& block, ParsedRows& rows) const = 0;

  std::string where(Index line) const { return table_.source + ":" + std::to_string(line); }
  /// The number as the table stores it.
  float stored(double value, const Field& field, Index line) const {
    if (missing_inputs_.contains(value)) value = kMissingNumber;
    if (overflows_float(value - field.origin)) refuse_overflow(line, field, value);
    return static_cast<float>(value - field.origin);
  }
  /// The same for a cell that is known to be present.
  float stored(std::string_view text, const Field& field, Index line) const;

  TextSource source_;
  char decimal_ = '.';
  std::size_t joined_cells_ = 0;  // the table's last columns of cells, which another file fills

 private:
  struct Batch {
    std::vector<TextBlock> blocks;
    std::vector<ParsedRows> rows;  // one for each block, once it is parsed
  };

  void refill(Batch& batch);
  [[noreturn]] void refuse_overflow(Index line, const Field& field, double value) const;
  void append(const ParsedRows& rows);
  void append(const ParsedRows& rows, Range range);
  void append_blank_row(Index line);

  Batch parsed_;
  Batch unparsed_;
  Batch spare_;
  std::deque<Index> blank_lines_;  // since the last row
};

std::unique_ptr<TableReader> open_csv(const ReadRequest& request, TextSource source);
std::unique_ptr<TableReader> open_libsvm(const ReadRequest& request, TextSource source);
std::unique_ptr<TableReader> open_arff(const ReadRequest& request, TextSource source);

}  // namespace ilsvm
