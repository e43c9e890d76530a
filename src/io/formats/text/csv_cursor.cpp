#include "io/formats/text/csv_cursor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

constexpr char kDosEndOfFile = '\x1A';

bool opens_cell(std::string_view text, std::size_t quote, char delimiter) {
  for (std::size_t at = quote; at > 0; --at) {
    const char before = text[at - 1];
    if (before == delimiter || before == '\n' || (delimiter == ' ' && before == '\t')) return true;
    if (before != ' ' && before != '\t' && before != '\r') return false;
  }
  return true;
}

}  // namespace

bool CsvCursor::start_record(std::vector<Index>* blank_lines, bool one_column) {
  for (char* c = next_; c != end_; ++c) {
    if (*c == '\n') {
      if (blank_lines != nullptr &&
          (one_column || (delimiter_ != ' ' && std::find(next_, c, delimiter_) != c)))
        blank_lines->push_back(line_);
      next_ = c + 1;
      ++line_;
    } else if (*c == quote_ && c[1] == quote_ && c[2] != quote_) {
      ++c;
    } else if (*c != delimiter_ && !is_padding(*c) && *c != kDosEndOfFile) {
      skip_padding();
      return true;
    }
  }
  return false;
}

bool CsvCursor::skip_line(std::string_view text) {
  const std::string_view rest(next_, end_);
  if (!rest.starts_with(text)) return false;
  const std::size_t end = rest.find('\n', text.size());
  if (!std::all_of(next_ + text.size(), next_ + end, [this](char c) { return is_padding(c); })) return false;
  next_ += end + 1;
  ++line_;
  return true;
}

std::string_view CsvCursor::take_cell() {
  skip_padding();
  if (*next_ == quote_) return take_quoted();
  const char* first = next_;
  while (*next_ != delimiter_ && *next_ != '\n' && !(delimiter_ == ' ' && *next_ == '\t')) ++next_;
  return unpadded({first, static_cast<std::size_t>(next_ - first)});
}

std::string_view CsvCursor::take_quoted() {
  const Index first_line = line_;
  char* const first = ++next_;
  char* last = first;
  ++quoted_cells_;
  for (;; ++next_) {
    if (next_ == end_)
      throw InputError(
          fmt::format("{}:{}: a quote opens here and is never closed. If quotes are plain text in this file, "
                      "set data.quote=none",
                      source_, first_line));
    if (*next_ == quote_ && *++next_ != quote_) break;
    if (*next_ == '\n') ++line_;
    if (*next_ != '\r') *last++ = *next_;
  }
  const char* closed = next_;
  skip_padding();
  if (*next_ != '\n' && (delimiter_ == ' ' ? next_ == closed : *next_ != delimiter_)) {
    throw InputError(
        fmt::format("{}:{}: text follows the closing quote of a cell. Write a quote inside a cell as two "
                    "quotes or, if quotes are plain text in this file, set data.quote=none",
                    source_, first_line));
  }
  return unpadded({first, static_cast<std::size_t>(last - first)});
}

std::size_t whole_csv_records(std::string_view text, CsvSyntax syntax) {
  constexpr auto kNone = std::string_view::npos;
  std::size_t whole = 0;
  for (std::size_t at = 0;;) {
    const std::size_t quote = text.find(syntax.quote, at);
    if (const std::size_t lines = whole_lines(text.substr(at, quote - at)); lines > 0) whole = at + lines;
    if (quote == kNone) return whole;
    at = quote + 1;
    for (bool open = opens_cell(text, quote, syntax.delimiter); open; at += open ? 2 : 1) {
      at = text.find(syntax.quote, at);
      if (at == kNone) return whole;
      open = text.substr(at + 1).starts_with(syntax.quote);
    }
  }
}

}  // namespace ilsvm
