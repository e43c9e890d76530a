#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/side_arrays.hpp"
#include "io/formats/table/column_ranges.hpp"
#include "io/formats/text/csv_cursor.hpp"
#include "io/formats/text/csv_dialect.hpp"
#include "io/formats/text/text_reader.hpp"

namespace ilsvm {
namespace {

/// The header's line, which joined files repeat. Empty where a row of data could look the same.
std::string repeatable_header(std::string_view text, const CsvRecord& header) {
  const auto is_number = [](std::string_view cell) { return as_number(cell).has_value(); };
  std::string_view line = text.substr(header.begin, header.end - header.begin);
  line = line.substr(0, line.find_last_not_of(" \r\n") + 1);
  const bool distinct = header.cells.size() > 1 && std::ranges::none_of(header.cells, is_number);
  return std::string(distinct && !line.contains('\n') ? line : "");
}

/// Whether a table has a value in this place, and the text is no spelling of it.
bool cell_differs(const Table& table, const Field& field, Index row, std::string_view text, char decimal) {
  const double number = as_number(text, decimal).value_or(kMissingNumber);
  if (field.in_numbers()) {
    const float value = table.numbers(row).values[field.slot];
    return !std::isnan(value) &&
           (overflows_float(number - field.origin) || value != static_cast<float>(number - field.origin));
  }
  const Cells& cells = table.cells[field.slot];
  return !cells.missing(row) && cells.number(row) != number && match_key(cells.text(row)) != match_key(text);
}

class CsvReader : public TextReader {
 public:
  CsvReader(const ReadRequest& request, TextSource source)
      : TextReader(request, std::move(source), /*csv=*/true) {
    request.report.used_keys.insert(
        {"data.header", "data.delimiter", "data.decimal", "data.quote", "data.missing"});
    const std::string_view text = source_.peek();
    const CsvSample sample = sample_csv(text, request);
    const CsvStart start = find_csv_start(sample, missing_, request);
    const auto first_rows = std::span(sample.records).subspan(start.first_row);
    syntax_ = sample.syntax;
    if (!start.names.empty()) header_ = repeatable_header(text, sample.records[start.first_row - 1]);
    decimal_ = find_decimal_mark(sample, request);
    if (decimal_ == ',') request.report.notes.push_back(table_.source + " has decimal commas");
    if (syntax_.quote == '\'') request.report.notes.push_back(table_.source + " has cells in single quotes");
    table_.layout.numbered = start.names.empty();
    table_.layout.decimal_comma = decimal_ == ',';
    table_.layout.unquoted = syntax_.quote == CsvSyntax::kNoQuote;

    for (const std::string& name :
         start.names.empty() ? numbered_names(static_cast<Index>(sample.width)) : start.names) {
      table_.fields.push_back({.name = name});
    }
    width_ = table_.fields.size();
    if (request.schema == nullptr) survey(first_rows);
    if (!request.labels.empty() && needs_targets(request)) {
      labels_ =
          open_labels(request, request.labels, Format::csv, [&](const Table& labels, const Field& other) {
            refuse_unpaired_rows(text, sample, start, labels, other);
          });
    }
    add_side_fields(table_, labels_);
    joined_cells_ = table_.fields.size() - width_;
    plan_fields(table_, request);
    if (request.schema != nullptr) {
      refuse_shifted_columns(table_, *request.schema, std::ssize(first_rows),
                             [&](Index row, Index j, Cells& column) {
                               const std::vector<std::string_view>& cells = first_rows[row].cells;
                               if (j < std::ssize(cells) && !missing_.contains(cells[j], decimal_))
                                 column.add(cells[j], decimal_);
                             });
    }
    choose_missing_cells();
    source_.skip(start.first_row > 0 ? sample.records[start.first_row - 1].end : 0);
  }

  bool read() override {
    const Index first_new = table_.earlier_rows + table_.rows;
    const bool more = TextReader::read();
    if (!labels_.empty()) join_labels({first_new, table_.earlier_rows + table_.rows}, more);
    if (!more && settles_code_marks()) settle_code_marks(table_, request_.report);
    return more;
  }

 private:
  bool settles_code_marks() const {
    return request_.schema == nullptr && !request_.literal() &&
           request_.options.missing == DataOptions().missing;
  }

  /// What was a value in training is one in every later file.
  void choose_missing_cells() {
    for (const Field& field : std::span(table_.fields).first(width_)) {
      if (!field.in_cells()) continue;
      missing_cells_.push_back(request_.schema != nullptr && !request_.literal()
                                   ? missing_.except(known_values(*request_.schema, field))
                               : settles_code_marks() ? missing_.except(kCodeMarks)
                                                      : missing_);
    }
  }

  /// A column that the file of labels shares with this one, such as an id, must agree in the sampled rows.
  void refuse_unpaired_rows(std::string_view text, const CsvSample& sample, const CsvStart& start,
                            const Table& labels, const Field& field) const {
    const Index j = labels.layout.numbered ? NameIndex::kAbsent : NameIndex(start.names).find(field.name);
    if (j == NameIndex::kAbsent) return;
    Index row = 0;
    for (std::size_t r = start.first_row; r < sample.records.size() && row < labels.rows; ++r) {
      const CsvRecord& record = sample.records[r];
      const std::size_t gap = sample.records[r - 1].end;
      // The sample lacks a row of empty cells, and so is out of step below one.
      if (text.substr(gap, record.begin - gap).find(syntax_.delimiter) != std::string_view::npos) return;
      if (record.cells == sample.records[start.first_row - 1].cells) continue;
      const std::string_view cell = j < std::ssize(record.cells) ? record.cells[j] : "";
      if (!missing_.contains(cell, decimal_) && cell_differs(labels, field, row, cell, decimal_)) {
        throw InputError(fmt::format(
            "{}: column {} is {}, but not at {}. Targets go with rows by their order: sort both files alike "
            "or, if the two columns are unrelated, rename one",
            where(record.line), in_quotes(field.name), in_quotes(cell), labels.where(row)));
      }
      ++row;
    }
  }

  void join_labels(Range rows, bool more) {
    const Index given = labels_.front().array.rows();
    if (rows.end > given || (!more && rows.end < given)) {
      throw InputError(
          fmt::format("{} has targets for {}, but {} has {}. They match by their order; if a header was "
                      "mistaken, set data.header",
                      request_.labels.string(), counted(given, "row"), table_.source,
                      rows.end > given ? "more" : std::to_string(rows.end)));
    }
    if (rows.size() > 0)
      append_sides(table_, labels_, rows, MissingValues(missing_marks(request_, /*csv=*/false)));
  }

  /// Columns whose first cells are all numbers go straight into the input matrix.
  void survey(std::span<const CsvRecord> records) {
    for (std::size_t j = 0; j < table_.fields.size(); ++j) {
      OriginFinder finder;
      Kind kind = Kind::unknown;
      for (const CsvRecord& record : records) {
        if (j >= record.cells.size() || missing_.contains(record.cells[j], decimal_)) continue;
        const std::optional<double> number = as_number(record.cells[j], decimal_);
        kind = number ? Kind::number : Kind::unknown;
        if (!number) break;
        finder.add(*number);
      }
      table_.fields[j].kind = kind;
      table_.fields[j].origin = finder.origin();
    }
  }

  std::size_t whole_records(std::string_view text) const override { return whole_csv_records(text, syntax_); }

  void parse(TextBlock& block, ParsedRows& rows) const override {
    CsvCursor cursor(block, syntax_, table_.source);
    std::vector<Index>* blank_lines = request_.blank_rows || !labels_.empty() ? &rows.blank_lines : nullptr;
    while (cursor.start_record(blank_lines, width_ == 1)) {
      if (!header_.empty() && cursor.skip_line(header_)) continue;
      rows.lines.push_back(cursor.line());
      rows.dense.resize(rows.dense.size() + table_.width);
      rows.cells.resize(rows.cells.size() + missing_cells_.size());
      parse_record(cursor, std::span(rows.dense).last(table_.width),
                   std::span(rows.cells).last(missing_cells_.size()));
    }
  }

  [[gnu::flatten]] void parse_record(CsvCursor& cursor, std::span<float> numbers,
                                     std::span<std::string_view> cells) const {
    const Index line = cursor.line();
    const bool bare_numbers = decimal_ != syntax_.delimiter && !missing_.has_literal_numbers();
    std::size_t count = 0;
    bool more = true;
    for (const Field& field : std::span(table_.fields).first(width_)) {
      if (!more) refuse_width(line, count);
      double value = 0;
      if (field.in_numbers() && bare_numbers && cursor.take_number(value, decimal_)) {
        numbers[field.slot] = stored(value, field, line);
      } else if (const std::string_view cell = cursor.take_cell(); field.in_numbers()) {
        numbers[field.slot] =
            missing_inputs_.contains(cell) ? stored(kMissingNumber, field, line) : stored(cell, field, line);
      } else if (field.in_cells() && !missing_cells_[field.slot].contains(cell, decimal_)) {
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
    const bool tabs = syntax_.delimiter == '\t';
    throw InputError(
        fmt::format("{}: this row has {}, but the {} {}. A cell that holds {} needs quotes, and an empty "
                    "cell its delimiter{}{}",
                    where(line), counted(static_cast<Index>(count), "cell"),
                    table_.layout.numbered ? "other rows have" : "header has", width_,
                    tabs ? "a tab" : in_quotes({&syntax_.delimiter, 1}),
                    tabs ? ". If runs of tabs and spaces line up the columns, set data.delimiter=space" : "",
                    !table_.layout.numbered && count == width_ + 1 && request_.schema == nullptr
                        ? ". If the header leaves out a first column that is the target, set data.target=1"
                        : ""));
  }

  CsvSyntax syntax_;
  std::string header_;
  std::size_t width_ = 0;                     // the fields that are this file's own
  std::vector<MissingValues> missing_cells_;  // for each of them that is kept as cells
  std::vector<SideArray> labels_;
};

}  // namespace

std::unique_ptr<TableReader> open_csv(const ReadRequest& request, TextSource source) {
  return std::make_unique<CsvReader>(request, std::move(source));
}

}  // namespace ilsvm
