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
  rows.blank_lines.clear();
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
  blank_lines_.append_range(rows.blank_lines);
  Index next = 0;
  for (; !blank_lines_.empty() && !rows.lines.empty() && blank_lines_.front() < rows.lines.back();
       blank_lines_.pop_front()) {
    const Index before = std::ranges::lower_bound(rows.lines, blank_lines_.front()) - rows.lines.begin();
    append(rows, {std::exchange(next, before), before});
    append_blank_row(blank_lines_.front());
  }
  append(rows, {next, std::ssize(rows.lines)});
}

void TextReader::append(const ParsedRows& rows, Range range) {
  const auto part = [&](const auto& values, Index width) {
    return std::span(values).subspan(range.begin * width, range.size() * width);
  };
  if (table_.sparse) {
    table_.check_growth(range.size(), std::ssize(rows.sparse.values));
    append_rows(*table_.sparse, rows.sparse, range);
  } else {
    table_.check_growth(range.size(), range.size() * table_.width);
    table_.dense.resize((table_.rows + range.size()) * table_.width);
    std::ranges::copy(part(rows.dense, table_.width), table_.dense.data() + table_.rows * table_.width);
  }
  const auto columns = std::span(table_.cells).first(table_.cells.size() - joined_cells_);
  auto text = part(rows.cells, std::ssize(columns)).begin();
  for (const Index line : part(rows.lines, 1)) {
    for (Cells& cells : columns) {
      if (!cells.add(*text, decimal_)) refuse_encoding(where(line), *text);
      ++text;
    }
    table_.lines.push_back(line);
  }
  std::ranges::copy(part(rows.weights, rows.weights.empty() ? 0 : 1), std::back_inserter(table_.weights));
  table_.rows += range.size();
}

void TextReader::append_blank_row(Index line) {
  ParsedRows blank{.dense = std::vector(table_.sparse ? 0 : table_.width, static_cast<float>(kMissingNumber)),
                   .cells = std::vector<std::string_view>(table_.cells.size()),
                   .lines = {line}};
  end_row(blank.sparse);
  append(blank, {0, 1});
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
