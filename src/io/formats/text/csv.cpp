#include <fmt/core.h>

#include <algorithm>

#include "ilsvm/error.hpp"
#include "io/formats/names.hpp"
#include "io/formats/text/csv_cursor.hpp"
#include "io/formats/text/csv_dialect.hpp"
#include "io/formats/text/text_reader.hpp"

namespace ilsvm {
namespace {

const std::vector<std::string>& missing_words(const ReadRequest& request) {
  const bool trained_on_csv = request.schema != nullptr && request.schema->layout.format == "csv";
  return trained_on_csv && request.options.missing == DataOptions().missing ? request.schema->layout.missing
                                                                            : request.options.missing;
}

/// The header's line, which joined files repeat. Empty where a row of data could look the same.
std::string repeatable_header(std::string_view text, const CsvRecord& header) {
  const auto is_number = [](std::string_view cell) { return as_number(cell).has_value(); };
  std::string_view line = text.substr(header.begin, header.end - header.begin);
  line = line.substr(0, line.find_last_not_of(" \r\n") + 1);
  const bool distinct = header.cells.size() > 1 && std::ranges::none_of(header.cells, is_number);
  return std::string(distinct && line.find('\n') == std::string_view::npos ? line : "");
}

class CsvReader : public TextReader {
 public:
  CsvReader(const ReadRequest& request, TextSource source)
      : TextReader(request, std::move(source)), missing_(missing_words(request)) {
    const std::string_view text = source_.peek();
    const CsvSample sample = sample_csv(text, request);
    const CsvStart start = find_csv_start(sample, missing_, request);
    delimiter_ = sample.delimiter;
    if (!start.names.empty()) header_ = repeatable_header(text, sample.records[start.first_row - 1]);
    decimal_ = find_decimal_mark(sample, request);
    if (decimal_ == ',') request.report.notes.push_back(table_.source + " has decimal commas");
    numeric_gaps_ = std::ranges::any_of(missing_words(request), [](const std::string& word) {
      return as_number(word) && !std::isnan(*as_number(word));
    });
    table_.layout.numbered = start.names.empty();
    table_.layout.decimal_comma = decimal_ == ',';
    table_.layout.missing = missing_words(request);

    for (const std::string& name :
         start.names.empty() ? numbered_names(static_cast<Index>(sample.width)) : start.names) {
      table_.fields.push_back({.name = name});
    }
    if (request.schema == nullptr) survey(std::span(sample.records).subspan(start.first_row));
    plan_fields(table_, request);
    source_.skip(start.first_row > 0 ? sample.records[start.first_row - 1].end : 0);
  }

 private:
  /// Columns whose first cells are all numbers go straight into the input matrix.
  void survey(std::span<const CsvRecord> records) {
    for (std::size_t j = 0; j < table_.fields.size(); ++j) {
      OriginFinder finder;
      Kind kind = Kind::unknown;
      for (const CsvRecord& record : records) {
        if (j >= record.cells.size() || missing_.contains(record.cells[j])) continue;
        const std::optional<double> number = as_number(record.cells[j], decimal_);
        kind = number ? Kind::number : Kind::unknown;
        if (!number) break;
        finder.add(*number);
      }
      table_.fields[j].kind = kind;
      table_.fields[j].origin = finder.origin();
    }
  }

  std::size_t whole_records(std::string_view text) const override {
    return whole_csv_records(text, delimiter_);
  }

  void parse(TextBlock& block, ParsedRows& rows) const override {
    CsvCursor cursor(block, delimiter_, table_.source);
    while (cursor.start_record()) {
      if (!header_.empty() && cursor.skip_line(header_)) continue;
      rows.lines.push_back(cursor.line());
      rows.dense.resize(rows.dense.size() + table_.width);
      rows.cells.resize(rows.cells.size() + table_.cells.size());
      parse_record(cursor, std::span(rows.dense).last(table_.width),
                   std::span(rows.cells).last(table_.cells.size()));
    }
  }

  [[gnu::flatten]] void parse_record(CsvCursor& cursor, std::span<float> numbers,
                                     std::span<std::string_view> cells) const {
    const Index line = cursor.line();
    const bool bare_numbers = decimal_ != delimiter_ && !numeric_gaps_;
    std::size_t count = 0;
    bool more = true;
    for (const Field& field : table_.fields) {
      if (!more) refuse_width(line, count);
      double value = 0;
      if (field.in_numbers() && bare_numbers && cursor.take_number(value, decimal_)) {
        numbers[field.slot] = stored(value, field, line);
      } else if (const std::string_view cell = cursor.take_cell(); field.in_numbers()) {
        numbers[field.slot] =
            missing_.contains(cell) ? stored(kMissingNumber, field, line) : stored(cell, field, line);
      } else if (field.in_cells() && !missing_.contains(cell)) {
        cells[field.slot] = cell;
      }
      ++count;
      more = cursor.more_cells();
    }
    bool surplus = false;
    for (; more; more = cursor.more_cells(), ++count) surplus = !cursor.take_cell().empty() || surplus;
    if (surplus) refuse_width(line, count);
  }

  [[noreturn, gnu::noinline]] void refuse_width(Index line, std::size_t count) const {
    throw InputError(
        fmt::format("{}: this row has {}, but the {} {}. A cell that holds {} needs quotes, and an empty "
                    "cell its delimiter",
                    where(line), counted(static_cast<Index>(count), "cell"),
                    table_.layout.numbered ? "other rows have" : "header has", table_.fields.size(),
                    delimiter_ == '\t' ? "a tab" : in_quotes({&delimiter_, 1})));
  }

  MissingWords missing_;
  std::string header_;
  char delimiter_ = ',';
  bool numeric_gaps_ = false;  // a number such as -999 marks a missing value
};

}  // namespace

std::unique_ptr<TableReader> open_csv(const ReadRequest& request, TextSource source) {
  return std::make_unique<CsvReader>(request, std::move(source));
}

}  // namespace ilsvm
