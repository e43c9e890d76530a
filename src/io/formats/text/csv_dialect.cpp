#include "io/formats/text/csv_dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/text/csv_cursor.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kRecordsForDelimiter = 100;
constexpr std::size_t kRecordsForQuotes = 10'000;
constexpr std::size_t kRecordsForKinds = 20'000;
constexpr std::string_view kDelimiters = ",;\t| ";  // in the order of enum Delimiter

/// Between spaces, the mark of `# a b c` is no cell of its own.
void join_comment_mark(std::vector<std::string_view>& cells) {
  if (cells.size() < 2 || cells[0] != "#") return;
  cells[1] = {cells[0].data(), cells[1].data() + cells[1].size()};
  cells.erase(cells.begin());
}

/// Stops at the first fault, which the parser reports in its turn.
CsvSample split_sample(std::string_view text, CsvSyntax syntax, std::size_t most, const std::string& source) {
  CsvSample sample{std::make_unique<TextBlock>(TextBlock{std::string(text)}), {}, syntax};
  const char* base = sample.block->text.data();
  CsvCursor cursor(*sample.block, syntax, source);
  try {
    while (sample.records.size() < most && cursor.start_record()) {
      CsvRecord record{.line = cursor.line(), .begin = static_cast<std::size_t>(cursor.position() - base)};
      do {
        record.cells.push_back(cursor.take_cell());
      } while (std::ssize(record.cells) <= kMostColumns && cursor.more_cells());
      record.end = cursor.position() - base;
      if (syntax.delimiter == ' ') join_comment_mark(record.cells);
      sample.records.push_back(std::move(record));
      if (std::ssize(sample.records.back().cells) > kMostColumns) break;
    }
  } catch (const InputError&) {
    if (most == kRecordsForKinds && sample.records.size() < 2) throw;
    sample.sound = false;
  }
  sample.quoted_cells = cursor.quoted_cells();
  std::map<std::size_t, Index> widths;
  Index commonest = 0;
  for (const CsvRecord& record : sample.records) {
    if (!record.cells[0].starts_with('#')) ++widths[record.cells.size()];
  }
  for (const auto& [width, count] : widths) {
    if (count < commonest) continue;
    commonest = count;
    sample.width = width;
  }
  if (widths.empty() && !sample.records.empty()) sample.width = sample.records.back().cells.size();
  return sample;
}

/// The share of the records that have the common width. A cell that ends in a delimiter was cut at padding.
double evenness(const CsvSample& sample) {
  if (sample.width < 2) return 0;
  const auto even = std::ranges::count_if(sample.records, [&](const CsvRecord& record) {
    return record.cells.size() == sample.width && !record.cells[0].ends_with(',') &&
           !record.cells[0].ends_with(';');
  });
  return static_cast<double>(even) / static_cast<double>(sample.records.size());
}

char find_delimiter(std::string_view text, char quote, const std::string& source) {
  char best = ',';
  double best_evenness = 0;
  // A tie goes to the earlier: commas also occur in numbers, and spaces in anything.
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    if (!text.contains(delimiter)) continue;
    const double even = evenness(split_sample(text, {delimiter, quote}, kRecordsForDelimiter, source));
    if (even <= best_evenness || (delimiter == ' ' && (best_evenness > 0 || even < 0.6))) continue;
    best = delimiter;
    best_evenness = even;
  }
  return best;
}

char choose_delimiter(std::string_view text, char quote, const ReadRequest& request) {
  if (request.options.delimiter) return kDelimiters[static_cast<std::size_t>(*request.options.delimiter)];
  // Below the name of a model's only input, spaces and decimal commas separate nothing.
  const Schema* schema = request.schema;
  if (schema != nullptr && schema->columns.size() == 1 && !schema->layout.numbered &&
      unpadded(text.substr(0, text.find('\n'))) == schema->columns[0].name) {
    return schema->layout.decimal_comma ? ';' : ',';
  }
  return find_delimiter(text, quote, request.path.string());
}

bool has_names_in_single_quotes(const Schema& schema) {
  const auto any_quoted = [](std::span<const std::string> names) {
    return std::ranges::any_of(names, [](const std::string& name) { return name.starts_with('\''); });
  };
  return any_quoted(schema.layout.columns) || any_quoted(schema.classes) || any_quoted(schema.tasks) ||
         std::ranges::any_of(schema.columns, any_quoted, &Column::categories);
}

/// Single quotes only where each one that opens a cell also closes it, and no double quote opens any.
char find_quote(std::string_view text, const ReadRequest& request) {
  constexpr std::array kQuotes{'"', '\'', CsvSyntax::kNoQuote};  // in the order of enum Quote
  if (request.options.quote) return kQuotes[static_cast<std::size_t>(*request.options.quote)];
  const Schema* schema = request.schema;
  if (schema != nullptr && schema->layout.unquoted) return CsvSyntax::kNoQuote;
  if (request.literal() || !text.contains('\'') || (schema != nullptr && has_names_in_single_quotes(*schema)))
    return '"';
  const CsvSample sample = split_sample(text, {choose_delimiter(text, '\'', request), '\''},
                                        kRecordsForQuotes, request.path.string());
  const auto is_odd = [](std::string_view cell) { return cell.starts_with('"') || cell.contains('\n'); };
  const auto has_odd_cell = [&](const CsvRecord& record) {
    return std::ranges::any_of(record.cells, is_odd);
  };
  return sample.sound && sample.quoted_cells > 0 && std::ranges::none_of(sample.records, has_odd_cell) ? '\''
                                                                                                       : '"';
}

/// 1,234 is either a fraction or a thousand and more; 0,234 and 1234,567 are fractions.
bool could_separate_thousands(std::string_view number, char mark) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number.size() == at + 4 && number[0] != '0';
}

/// The numbers of a sample that hold one of the two marks.
struct MarkEvidence {
  Index sure = 0;
  std::string_view doubtful;  ///< the first in which it could separate thousands
  Index doubtful_line = 0;
};

/// Points, and commas. A point is in doubt only between semicolons, which go with decimal commas.
std::pair<MarkEvidence, MarkEvidence> count_marks(const CsvSample& sample) {
  MarkEvidence points;
  MarkEvidence commas;
  for (const CsvRecord& record : sample.records) {
    for (const std::string_view cell : record.cells) {
      const std::size_t at = cell.find_first_of(".,");
      if (at == std::string_view::npos || !as_number(cell, cell[at])) continue;
      const bool comma = cell[at] == ',';
      MarkEvidence& evidence = comma ? commas : points;
      if (!(comma || sample.syntax.delimiter == ';') || !could_separate_thousands(cell, cell[at])) {
        ++evidence.sure;
      } else if (evidence.doubtful.empty()) {
        evidence = {evidence.sure, cell, record.line};
      }
    }
    if (points.sure > commas.sure + 1000) break;
  }
  return {points, commas};
}

[[noreturn]] void refuse_doubtful_mark(const ReadRequest& request, const MarkEvidence& evidence,
                                       std::string_view mark) {
  throw InputError(
      fmt::format("{0}:{1}: in {2}, the {3} could be a decimal mark or separate thousands. Set "
                  "data.decimal={3}, or save the numbers without separators",
                  request.path.string(), evidence.doubtful_line, in_quotes(evidence.doubtful), mark));
}

}  // namespace

CsvSample sample_csv(std::string_view text, const ReadRequest& request) {
  const std::string source = request.path.string();
  const char quote = find_quote(text, request);
  CsvSample sample =
      split_sample(text, {choose_delimiter(text, quote, request), quote}, kRecordsForKinds, source);
  if (sample.records.empty()) throw InputError(source + " is empty");
  if (std::ssize(sample.records.back().cells) > kMostColumns) {
    throw InputError(fmt::format("{}:{}: this row has over {} cells; use a sparse format", source,
                                 sample.records.back().line, kMostColumns));
  }
  return sample;
}

char find_decimal_mark(const CsvSample& sample, const ReadRequest& request) {
  if (request.options.decimal) return request.options.decimal == Decimal::comma ? ',' : '.';
  const auto [points, commas] = count_marks(sample);
  if (points.sure + commas.sure > 0) return commas.sure > points.sure ? ',' : '.';
  const bool trained_on_commas = request.schema != nullptr && request.schema->layout.decimal_comma;
  if (!points.doubtful.empty()) {
    if (request.schema != nullptr && !trained_on_commas) return '.';
    refuse_doubtful_mark(request, points, "point");
  }
  if (commas.doubtful.empty()) return trained_on_commas && sample.syntax.delimiter != ',' ? ',' : '.';
  if (sample.syntax.delimiter == ';' || trained_on_commas) return ',';
  refuse_doubtful_mark(request, commas, "comma");
}

}  // namespace ilsvm
