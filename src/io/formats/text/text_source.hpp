#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ilsvm/matrix.hpp"
#include "io/formats/byte_source.hpp"

namespace ilsvm {

/// Whole records. The text ends with a line feed.
struct TextBlock {
  std::string text;
  Index first_line = 1;
};

/// The length of the whole records that a text starts with.
using RecordCut = std::function<std::size_t(std::string_view)>;

std::size_t whole_lines(std::string_view text);

/// A file as UTF-8 without a byte-order mark, in which every line ends with LF or CRLF.
class TextSource {
 public:
  /// A byte-order mark overrides `encoding`. With neither, the file is UTF-8.
  TextSource(ByteSource bytes, const std::string& encoding);
  TextSource(TextSource&&) noexcept;
  ~TextSource();

  /// The first lines that are left: about a megabyte, and several lines however long they are.
  std::string_view peek();
  void skip(std::size_t bytes);
  /// Takes one line, without its end.
  std::optional<std::string> take_line();
  /// Takes as many records as fit a processor's cache, or one. False at the end of the file.
  bool take_block(TextBlock& block, const RecordCut& cut);

  /// The number of the next line.
  Index line() const { return line_; }
  bool has_byte_order_mark() const { return marked_; }

 private:
  class Decoder;

  std::string_view pending() const { return std::string_view(buffer_).substr(taken_); }
  /// Reads more of the file. False if there is none.
  bool fill();

  ByteSource bytes_;
  std::unique_ptr<Decoder> decoder_;
  std::string buffer_;
  std::size_t taken_ = 0;
  Index line_ = 1;
  bool ended_ = false;
  bool marked_ = false;
  bool bare_returns_ = false;  // lines end with CR alone, as Excel for Mac writes them
};

[[noreturn]] void refuse_encoding(const std::string& where, std::string_view text);

}  // namespace ilsvm
