#include "io/formats/text/text_reader.hpp"

#include <algorithm>

#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

// Fixed, so that the chunks of a stream do not depend on the thread count.
constexpr std::size_t kBlocksPerRead = 12;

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

void TextReader::refill(Batch& batch) {
  const RecordCut cut = [this](std::string_view text) { return whole_records(text); };
  batch.blocks.resize(kBlocksPerRead);
  std::size_t count = 0;
  while (count < kBlocksPerRead && source_.take_block(batch.blocks[count], cut)) ++count;
  batch.blocks.resize(count);
  batch.rows.resize(count);
}

// Three batches go round: while one is read and one is parsed, the rows of the third are stored.
bool TextReader::read() {
  const bool had_rows = !parsed_.rows.empty();
  parallel_for(2 + std::ssize(unparsed_.blocks), [&](Index item) {
    if (item == 0) {
      refill(spare_);
    } else if (item == 1) {
      for (const ParsedRows& rows : parsed_.rows) append(rows);
    } else {
      clear_parsed(unparsed_.rows[item - 2]);
      parse(unparsed_.blocks[item - 2], unparsed_.rows[item - 2]);
    }
  });
  std::swap(parsed_, unparsed_);
  std::swap(unparsed_, spare_);
  return had_rows || !parsed_.blocks.empty() || !unparsed_.blocks.empty();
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

void TextReader::refuse_overflow(Index line, const Field& field, double value) const {
  refuse_unfit_number(where(line), field.name, value);
}

float TextReader::stored(std::string_view text, const Field& field, Index line) const {
  const std::optional<double> value = as_number(text, decimal_);
  if (!value) refuse_word(where(line), field.name, text, request_.schema == nullptr);
  return stored(*value, field, line);
}

}  // namespace ilsvm
