#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/text/csv_dialect.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kMostTitleRecords = 100;
constexpr std::size_t kRecordsBelowHeader = 50;

bool is_numeral(std::string_view cell) { return as_number(cell) || as_number(cell, ','); }

bool is_monotone(std::span<const double> numbers) {
  return std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater());
}

/// numpy.savetxt writes its header as a comment.
std::string_view uncommented(std::string_view name) {
  return name.starts_with("# ") ? unpadded(name.substr(1)) : name;
}

/// The names that the options or the schema lead us to expect in a header.
std::vector<std::string> expected_names(const ReadRequest& request, std::size_t width) {
  std::vector<std::string> names;
  if (request.schema == nullptr) {
    // A number past the last column, such as 2022, can only be a name.
    std::ranges::copy_if(request.options.target, std::back_inserter(names), [&](const std::string& name) {
      return !is_numeral(name) || as_number(name) > static_cast<double>(width + 1);
    });
  } else if (!request.schema->layout.numbered) {
    for (const Column& column : request.schema->columns) names.push_back(column.name);
  }
  return names;
}

class HeaderFinder {
 public:
  HeaderFinder(const CsvSample& sample, const MissingValues& missing, const ReadRequest& request)
      : records_(sample.records),
        width_(sample.width),
        missing_(missing),
        request_(request),
        expected_(expected_names(request, width_)),
        expected_index_(expected_) {}

  /// The header's place among the records.
  std::optional<std::size_t> header() const {
    if (request_.options.header == false ||
        (request_.settled != nullptr && request_.settled->layout.numbered))
      return std::nullopt;
    std::optional<std::size_t> first_full;
    for (std::size_t r = 0; r < std::min(records_.size(), kMostTitleRecords); ++r) {
      const bool only_input =
          request_.schema != nullptr && expected_.size() == 1 && records_[r].cells.size() == 1;
      if ((is_full(r) || only_input) && has_expected_names(r)) return r;
      if (is_full(r) && !first_full && !is_comment(r)) first_full = r;
      if (is_mostly_numbers(r)) break;
    }
    const std::size_t candidate = first_full.value_or(titles());
    if (candidate == records_.size()) return std::nullopt;
    if (request_.options.header == true || looks_like_header(candidate)) return candidate;
    if (candidate > 0 && is_comment(candidate - 1) && records_[candidate - 1].cells.size() == width_ &&
        width_ > 1)
      return candidate - 1;
    return std::nullopt;
  }

  /// How many of the first records are comments, or lines with words that are far too short for rows.
  std::size_t titles() const {
    const auto is_title = [&](const std::vector<std::string_view>& cells) {
      return 2 * cells.size() <= width_ &&
             std::ranges::any_of(cells, [&](auto cell) { return is_word(cell); });
    };
    std::size_t r = 0;
    while (r < records_.size() && (is_comment(r) || is_title(records_[r].cells))) ++r;
    return r;
  }

 private:
  bool is_word(std::string_view cell) const { return !missing_.contains(cell) && !is_numeral(cell); }
  bool is_comment(std::size_t r) const {
    return records_[r].cells[0] == "#" ? records_[r].cells.size() != width_
                                       : records_[r].cells[0].starts_with("# ");
  }

  /// Not a title, which has one cell or a few, perhaps padded with empty ones. R names no column of row
  /// names.
  bool is_full(std::size_t r) const {
    const auto& cells = records_[r].cells;
    const std::size_t filled = cells.size() - std::ranges::count(cells, std::string_view());
    if (filled == 1) return width_ == 1 || (width_ == 2 && cells.size() == 2 && cells[0].empty());
    return cells.size() + 1 >= width_ && (2 * filled > width_ || filled >= filled_below(r));
  }

  std::size_t filled_below(std::size_t r) const {
    std::size_t most = 0;
    for (const CsvRecord& record : below(r)) {
      most = std::max<std::size_t>(
          most, record.cells.size() - std::ranges::count(record.cells, std::string_view()));
    }
    return most;
  }

  bool is_mostly_numbers(std::size_t r) const {
    const auto& cells = records_[r].cells;
    return cells.size() == width_ && std::ranges::count_if(cells, is_numeral) >
                                         std::ranges::count_if(cells, [&](auto c) { return is_word(c); });
  }

  std::span<const CsvRecord> below(std::size_t r) const {
    return std::span(records_).subspan(r + 1, std::min(records_.size() - r - 1, kRecordsBelowHeader));
  }

  /// How many of the expected names the record holds, and whether any of them is a word.
  std::pair<std::size_t, bool> expected_in(std::size_t r) const {
    std::size_t found = 0;
    bool word = false;
    for (const std::string_view cell : records_[r].cells) {
      if (expected_index_.find(std::string(uncommented(cell))) == NameIndex::kAbsent) continue;
      ++found;
      word = word || !is_numeral(cell);
    }
    return {found, word};
  }

  bool has_expected_names(std::size_t r) const {
    if (expected_.empty()) return false;
    const auto [found, word] = expected_in(r);
    if (word) return 2 * found >= std::min(expected_.size(), width_);
    // Names that are numbers could be data, if rows below hold them too.
    if (found < std::min<std::size_t>(2, expected_.size()) || 2 * found < expected_.size() ||
        !has_distinct_cells(r))
      return false;
    if (request_.options.header == true) return true;
    for (std::size_t later = r + 1; later <= r + below(r).size(); ++later) {
      if (expected_in(later).first < found || !has_distinct_cells(later)) continue;
      if (found < expected_.size() || repeats_training_header(r)) return false;
      refuse_doubtful_header(r, "holds numbers that are also names of columns");
    }
    if (request_.schema != nullptr) return found == expected_.size() || !below(r).empty();
    return is_monotone(numbers_in(r));
  }

  std::vector<double> numbers_in(std::size_t r) const {
    std::vector<double> numbers;
    for (const std::string_view cell : records_[r].cells) {
      if (const auto number = as_number(cell)) numbers.push_back(*number);
    }
    return numbers;
  }

  /// As in 2019, 2020, 2021: whole numbers in even steps, unlike any row below.
  bool stands_out_as_steps(std::size_t r) const {
    const auto in_steps = [&](std::size_t row) {
      const std::vector<double> numbers = numbers_in(row);
      if (numbers.size() < std::max<std::size_t>(3, width_) || !std::ranges::all_of(numbers, is_whole))
        return false;
      const double step = numbers[1] - numbers[0];
      return step > 0 && std::ranges::adjacent_find(
                             numbers, [&](double a, double b) { return b - a != step; }) == numbers.end();
    };
    if (request_.schema != nullptr || below(r).size() < 3 || !in_steps(r)) return false;
    for (std::size_t later = r + 1; later <= r + below(r).size(); ++later) {
      if (in_steps(later)) return false;
    }
    return true;
  }

  [[noreturn]] void refuse_doubtful_header(std::size_t r, const std::string& reason) const {
    throw InputError(
        fmt::format("{}:{}: this row {}. If it is a header, set data.header=true; if not, correct it or set "
                    "data.header=false",
                    request_.path.string(), records_[r].line, reason));
  }

  bool has_distinct_cells(std::size_t r) const {
    std::vector<std::string_view> cells = records_[r].cells;
    std::ranges::sort(cells);
    return std::ranges::adjacent_find(cells) == cells.end();
  }

  /// 0, 1, 2, ..., as pandas names the columns of an array, perhaps after its unnamed index.
  bool counts_columns(std::size_t r) const {
    auto cells = std::span(records_[r].cells);
    if (cells[0].empty()) cells = cells.subspan(1);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (cells[j] != std::to_string(j)) return false;
    }
    const auto has_fraction = [](const CsvRecord& record) {
      return record.cells[0].find('.') != std::string_view::npos;
    };
    return cells.size() >= 5 ||
           (cells.size() >= 2 && (cells.size() < width_ || std::ranges::any_of(below(r), has_fraction)));
  }

  bool repeats_training_header(std::size_t r) const {
    const Schema* schema = request_.model();
    return schema != nullptr && !schema->layout.numbered &&
           std::ranges::equal(records_[r].cells, schema->layout.columns);
  }

  bool has_known_category(std::size_t r) const {
    if (request_.schema == nullptr) return false;
    const std::set<std::string_view> cells(records_[r].cells.begin(), records_[r].cells.end());
    return std::ranges::any_of(request_.schema->columns, [&](const Column& column) {
      return std::ranges::any_of(column.categories,
                                 [&](const std::string& name) { return cells.contains(name); });
    });
  }

  /// As in 400, 402, 404, class: rising numbers, and words that no later row has.
  bool could_name_by_numbers(std::size_t r) const {
    const auto& cells = records_[r].cells;
    const auto later = std::span(records_).subspan(r + 1);
    std::vector<double> numbers;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const auto repeats = [&](const CsvRecord& row) {
        return j < row.cells.size() && row.cells[j] == cells[j];
      };
      if (const auto number = as_number(cells[j])) {
        numbers.push_back(*number);
      } else if (!is_word(cells[j]) || std::ranges::any_of(later, repeats)) {
        return false;
      }
    }
    return request_.schema == nullptr && later.size() >= 3 && numbers.size() >= 3 &&
           std::ranges::any_of(cells, [&](auto cell) { return is_word(cell); }) &&
           std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  }

  /// Words above columns of numbers; or, in a table of words, words that do not recur below.
  bool looks_like_header(std::size_t r) const {
    if (counts_columns(r) || repeats_training_header(r)) return true;
    if (request_.settled == nullptr && stands_out_as_steps(r))
      refuse_doubtful_header(r, "rises in even steps, as years do, unlike the rows below");
    const auto& cells = records_[r].cells;
    const std::size_t shift = cells.size() + 1 == width_ ? 1 : 0;
    Index words_above_numbers = 0;
    Index numbers = 0;
    bool recurs = has_known_category(r);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      Index lead_of_numbers = 0;
      for (const CsvRecord& record : below(r)) {
        if (j + shift >= record.cells.size()) continue;
        const std::string_view cell = record.cells[j + shift];
        lead_of_numbers += is_numeral(cell) ? 1 : is_word(cell) ? -1 : 0;
        recurs = recurs || (cell == cells[j] && !cell.empty());
      }
      words_above_numbers += lead_of_numbers > 0 && is_word(cells[j]) ? 1 : 0;
      numbers += is_numeral(cells[j]) ? 1 : 0;
    }
    if (words_above_numbers > numbers) return true;
    if (words_above_numbers == 0 && !could_name_by_numbers(r))
      return numbers == 0 && !recurs && (request_.schema == nullptr || !below(r).empty());
    const std::string_view word = *std::ranges::find_if(cells, [&](auto cell) { return is_word(cell); });
    refuse_doubtful_header(
        r, fmt::format("has both numbers and words, such as {}, unlike the rows below", in_quotes(word)));
  }

  const std::vector<CsvRecord>& records_;
  std::size_t width_;
  const MissingValues& missing_;
  const ReadRequest& request_;
  std::vector<std::string> expected_;
  NameIndex expected_index_;
};

/// Whether the first column is known to be the target, which some headers leave out.
bool target_comes_first(const ReadRequest& request) {
  const Schema* schema = request.schema;
  return schema != nullptr ? schema->targets == std::vector<std::string>{"Unnamed: 0"}
                           : request.options.target == std::vector<std::string>{"1"};
}

std::vector<std::string> header_names(const CsvSample& sample, std::size_t header,
                                      const ReadRequest& request) {
  const std::string source = request.path.string();
  const CsvRecord& record = sample.records[header];
  std::vector<std::string> names(record.cells.begin(), record.cells.end());
  names[0] = std::string(uncommented(names[0]));
  while (names.size() > sample.width && names.back().empty()) names.pop_back();
  // R writes no name above its row names. They are distinct, and no delimiter ends its rows.
  const auto rows = std::span(sample.records).subspan(header + 1);
  const auto overhangs = [&](const CsvRecord& row) {
    return row.cells.size() == names.size() + 1 && !row.cells.back().empty();
  };
  if (names.size() + 1 == sample.width && std::ranges::any_of(rows, overhangs)) {
    std::vector<std::string_view> row_names;
    for (const CsvRecord& row : rows) row_names.push_back(row.cells[0]);
    std::ranges::sort(row_names);
    const auto is_fraction = [](std::string_view cell) { return as_number(cell) && !as_whole_number(cell); };
    // Under a single name, 1,5 is likelier a decimal comma.
    const bool may_be_names =
        names.size() > 1 || sample.syntax.delimiter != ',' || !std::ranges::all_of(row_names, is_numeral);
    if (target_comes_first(request) ||
        (may_be_names && std::ranges::adjacent_find(row_names) == row_names.end() &&
         std::ranges::none_of(row_names, is_fraction)))
      names.insert(names.begin(), "");
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!is_utf8(names[j])) refuse_encoding(fmt::format("{}:{}", source, record.line), names[j]);
    if (names[j].empty()) names[j] = fmt::format("Unnamed: {}", j);
  }
  return names;
}

}  // namespace

CsvStart find_csv_start(const CsvSample& sample, const MissingValues& missing, const ReadRequest& request) {
  const std::string source = request.path.string();
  const HeaderFinder finder(sample, missing, request);
  const std::optional<std::size_t> header = finder.header();
  const std::size_t titles = header ? *header : finder.titles();
  std::vector<std::string>& notes = request.report.notes;
  if (titles > 0)
    notes.push_back(
        fmt::format("{}: skipped {} above the table", source, counted(static_cast<Index>(titles), "line")));
  if (header) return {*header + 1, header_names(sample, *header, request)};
  notes.push_back(source + " has no header, so its columns go by their numbers, from 1");
  return {titles, {}};
}

}  // namespace ilsvm
