#include "io/formats/text/text_reader.hpp"

#include <algorithm>
#include <exception>

#include "io/formats/number.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

// Fixed, so that the chunks of a stream do not depend on the thread count.
constexpr std::size_t kBlocksPerRead = 8;

void clear_parsed(ParsedRows& rows) {
  rows.dense.clear();
  rows.sparse.offsets.resize(1);
  rows.sparse.columns.clear();
  rows.sparse.values.clear();
  rows.cells.clear();
  rows.weights.clear();
  rows.lines.clear();
}

}  // namespace

void TextReader::take_blocks() {
  const RecordCut cut = [this](std::string_view text) { return whole_records(text); };
  waiting_.resize(kBlocksPerRead);
  std::size_t count = 0;
  while (count < kBlocksPerRead && source_.take_block(waiting_[count], cut)) ++count;
  waiting_.resize(count);
}

bool TextReader::read() {
  if (waiting_.empty()) take_blocks();
  if (waiting_.empty()) return false;
  std::swap(waiting_, parsing_);
  const Index count = std::ssize(parsing_);
  parsed_.resize(count);

  // One thread reads ahead while the others parse. Errors are kept, so that the file's first is the one told.
  std::vector<std::exception_ptr> errors(count + 1);
  parallel_for(count + 1, [&](Index item) {
    const Index block = item == 0 ? count : item - 1;
    try {
      if (block == count) return take_blocks();
      clear_parsed(parsed_[block]);
      parse(parsing_[block], parsed_[block]);
    } catch (...) {
      errors[block] = std::current_exception();
    }
  });
  for (Index block = 0; block <= count; ++block) {
    if (errors[block]) std::rethrow_exception(errors[block]);
    if (block < count) append(parsed_[block]);
  }
  return true;
}

void TextReader::append(const ParsedRows& rows) {
  const Index count = std::ssize(rows.lines);
  table_.check_growth(count, std::ssize(rows.dense) + std::ssize(rows.sparse.values));
  if (table_.sparse) {
    append_rows(*table_.sparse, rows.sparse, {0, count});
  } else {
    table_.dense.resize(table_.dense.size() + std::ssize(rows.dense));
    std::ranges::copy(rows.dense, table_.dense.data() + table_.rows * table_.width);
  }
  auto text = rows.cells.begin();
  for (const Index line : rows.lines) {
    for (Cells& cells : table_.cells) {
      if (!cells.add(*text, decimal_)) refuse_encoding(where(line), *text);
      ++text;
    }
  }
  table_.weights.insert(table_.weights.end(), rows.weights.begin(), rows.weights.end());
  table_.lines.insert(table_.lines.end(), rows.lines.begin(), rows.lines.end());
  table_.rows += count;
}

float TextReader::stored(double value, const Field& field, Index line) const {
  if (overflows_float(value - field.origin)) refuse_overflow(where(line), field.name, value);
  return static_cast<float>(value - field.origin);
}

float TextReader::stored(std::string_view text, const Field& field, Index line) const {
  const std::optional<double> value = as_number(text, decimal_);
  if (!value) refuse_word(where(line), field.name, text, request_.schema == nullptr);
  return stored(*value, field, line);
}

}  // namespace ilsvm
