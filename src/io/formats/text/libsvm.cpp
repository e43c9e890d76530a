#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/text/libsvm_indices.hpp"
#include "io/formats/text/text_reader.hpp"

namespace ilsvm {
namespace {

bool is_libsvm_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

[[gnu::noinline]] const char* scan_after_blanks(const char* first, const char* last, double& value) {
  return scan_number(std::find_if_not(first, last, is_libsvm_blank), last, value);
}

std::string_view first_token(std::string_view text) { return text.substr(0, text.find_first_of(" \t\r")); }

/// Lines of `labels [qid:N] index:value ... [# comment]`.
class LibsvmReader : public TextReader {
 public:
  LibsvmReader(const ReadRequest& request, TextSource source) : TextReader(request, std::move(source)) {
    table_.sparse.emplace();
    table_.layout.numbered = true;
    table_.fields.push_back(
        {.name = "label", .kind = Kind::label_list, .role = Role::target, .separate = true, .place = 0});
    const bool tasks =
        request.schema != nullptr ? request.schema->task_column == "qid" : request.options.task == "qid";
    const bool groups = request.options.group == "qid";
    const bool times = request.options.time == "qid";
    if (tasks || groups || times || std::ranges::contains(request.side, "qid")) {
      table_.fields.push_back({.name = "qid",
                               .kind = Kind::category,
                               .role = tasks    ? Role::task
                                       : groups ? Role::group
                                       : times  ? Role::time
                                                : Role::side,
                               .separate = true,
                               .groups = groups,
                               .times = times,
                               .place = 0});
    }
    plan_fields(table_, request);
    request.report.used_keys.insert("data.first_index");
    if (request.schema == nullptr) missing_inputs_ = missing_.except_zero();
    refuse_zero_as_missing();
    read_preamble();
  }

  bool read() override {
    const Index first_new = std::ssize(table_.sparse->offsets) - 1;
    const bool more = TextReader::read();
    if (request_.schema != nullptr && table_.rows > first_new) {
      if (table_.earlier_rows + first_new == 0) check_first_index();
      fit_to_schema(first_new);
    }
    if (!more) finish();
    return more;
  }

 private:
  void read_preamble() {
    const std::string_view text = source_.peek();
    const std::string_view first_line = text.substr(0, text.find('\n'));
    stated_first_ = request_.options.first_index;
    if (!stated_first_ && !request_.literal()) stated_first_ = commented_first_index(text);
    empty_lines_are_rows_ = request_.blank_rows && !has_label_lists() && !first_line.starts_with('#') &&
                            first_token(unpadded(first_line)).find(':') != std::string_view::npos;
    stated_rows_ = counted_rows(first_line);
    if (stated_rows_) source_.take_line();
  }

  void parse(TextBlock& block, ParsedRows& rows) const override {
    Index number = block.first_line;
    for (std::string_view rest = block.text; !rest.empty(); ++number) {
      const std::string_view whole = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(whole.size() + 1);
      const std::string_view line = whole.substr(0, whole.find('#'));
      // scikit-learn writes a row without labels and features as one space, which only label lists can mean.
      if (!unpadded(line).empty() || (whole == " " && has_label_lists())) {
        parse_row(line, number, rows);
      } else if (empty_lines_are_rows_ && line.size() == whole.size()) {
        rows.blank_lines.push_back(number);  // without a label, a row of zeros is an empty line
      }
    }
  }

  bool has_label_lists() const {
    return request_.schema != nullptr ? request_.schema->problem == Problem::multilabel
                                      : starts_with_label_lists_;
  }

  void parse_row(std::string_view line, Index number, ParsedRows& rows) const {
    std::size_t features = std::min(line.find(':'), line.size());
    while (features > 0 && features < line.size() && !is_libsvm_blank(line[features - 1])) --features;
    const std::string_view labels = checked_labels(unpadded(line.substr(0, features)), number);
    line.remove_prefix(features);
    std::string_view query;
    if (line.starts_with("qid:")) {
      query = first_token(line).substr(4);
      line.remove_prefix(4 + query.size());
    }
    for (const Field& field : table_.fields) {
      if (field.in_cells()) rows.cells.push_back(field.role == Role::target ? labels : query);
    }
    parse_features(line, number, rows.sparse);
    rows.lines.push_back(number);
  }

  std::string_view checked_labels(std::string_view labels, Index number) const {
    if (labels == "?" || (!has_label_lists() && missing_.contains(labels))) return {};
    for (std::string_view rest = labels; !rest.empty();) {
      const std::size_t comma = std::min(rest.find(','), rest.size());
      const std::optional<double> label = as_number(unpadded(rest.substr(0, comma)));
      if (label && std::isnan(*label) && comma == labels.size()) return {};
      if (!label || !std::isfinite(*label)) {
        throw InputError(
            fmt::format("{}: a LIBSVM row starts with a number, or numbers with commas between them, but "
                        "this one with {}",
                        where(number), in_quotes(labels)));
      }
      rest.remove_prefix(std::min(comma + 1, rest.size()));
    }
    return labels;
  }

  [[gnu::flatten]] void parse_features(std::string_view text, Index number, SparseMatrix& matrix) const {
    const char* const end = text.data() + text.size();
    const bool marks = missing_inputs_.has_numbers();
    for (const char* next = text.data();;) {
      while (next != end && is_libsvm_blank(*next)) ++next;
      if (next == end) break;
      std::uint32_t index = 0;
      double value = 0;
      const auto [colon, error] = std::from_chars(next, end, index);
      const bool indexed = error == std::errc() && colon != end && *colon == ':';
      const char* last = indexed ? scan_number(colon + 1, end, value) : nullptr;
      if (last == nullptr && indexed) [[unlikely]]
        last = scan_after_blanks(colon + 1, end, value);
      if (last == nullptr || (last != end && !is_libsvm_blank(*last)) || index >= kMostSparseInputs) {
        refuse_feature(first_token({next, static_cast<std::size_t>(end - next)}), number);
      }
      if (marks && missing_inputs_.contains(value)) value = kMissingNumber;
      if (overflows_float(value)) refuse_unfit_number(where(number), std::to_string(index), value);
      matrix.columns.push_back(static_cast<std::int32_t>(index));
      matrix.values.push_back(static_cast<float>(value));
      next = last;
    }
    if (const std::optional<Index> repeated = end_row(matrix)) {
      throw InputError(fmt::format("{}: the feature index {} is repeated", where(number), *repeated));
    }
  }

  [[noreturn, gnu::noinline]] void refuse_feature(std::string_view token, Index number) const {
    const std::string_view index = token.substr(0, token.find(':'));
    if (as_number(index) >= static_cast<double>(kMostSparseInputs)) {
      throw InputError(
          fmt::format("{}: the feature index {} is past the limit of {}; number the features consecutively",
                      where(number), in_quotes(index), kMostSparseInputs - 1));
    }
    throw InputError(fmt::format("{}: expected index:value, but found {}", where(number), in_quotes(token)));
  }

  Index later_first_index() const { return stated_first_.value_or(request_.schema->first_index); }

  /// Judges by the first rows that are read, so that nothing is answered before a refusal.
  void check_first_index() const {
    const Index first = later_first_index();
    if (!counts_otherwise(*table_.sparse, first, *request_.schema)) return;
    const std::string evidence = table_.source + ": the features in use suggest";
    if (!request_.options.first_index)
      refuse_first_index(evidence, first,
                         fmt::format("set data.first_index={}", request_.schema->first_index));
    request_.report.warnings.push_back(disagreement(evidence, first));
  }

  std::string disagreement(const std::string& evidence, Index assumed) const {
    const char* source = request_.options.first_index ? "data.first_index says"
                         : stated_first_              ? "its comment says"
                                                      : "the training file's were taken to count from";
    return fmt::format("{} that its indices count from {}, but {} {}", evidence, 1 - assumed, source,
                       assumed);
  }

  /// `otherwise` says what to do if the two files do count alike.
  [[noreturn]] void refuse_first_index(const std::string& evidence, Index assumed,
                                       const std::string& otherwise) const {
    const std::string fault = disagreement(evidence, assumed);
    if (request_.options.first_index || request_.schema == nullptr) throw InputError(fault);
    throw InputError(
        fmt::format("{}. If the files differ, save them alike, or give data.first_index={} to predict, "
                    "transform or evaluate. If they do not, {}",
                    fault, 1 - assumed, otherwise));
  }

  [[noreturn]] void refuse_index_zero(Index row) const {
    refuse_first_index(table_.where(row) + ": the feature index 0 shows", 1, "train with data.first_index=0");
  }

  /// Counts the new rows' indices as the training file did, and drops the features that it never had.
  void fit_to_schema(Index first_row) {
    const Schema& schema = *request_.schema;
    SparseMatrix& matrix = *table_.sparse;
    std::int64_t next = matrix.offsets[first_row];
    std::int64_t kept = next;
    const Index first = later_first_index();
    for (Index i = first_row; i < table_.rows; ++i) {
      for (; next < matrix.offsets[i + 1]; ++next) {
        const Index input = matrix.columns[next] - first;
        if (input < 0) refuse_index_zero(i);
        if (input < schema.inputs) {
          matrix.columns[kept] = static_cast<std::int32_t>(input);
          matrix.values[kept++] = matrix.values[next];
        } else if (schema.layout.format != "libsvm") {
          throw InputError(fmt::format("{}: the feature index {} is not among the model's inputs, {} to {}",
                                       table_.where(i), matrix.columns[next], first,
                                       first + schema.inputs - 1));
        } else {
          ++past_last_;
        }
      }
      matrix.offsets[i + 1] = kept;
    }
    matrix.columns.resize(kept);
    matrix.values.resize(kept);
  }

  void finish() {
    std::vector<std::string>& warnings = request_.report.warnings;
    if (past_last_ > 0) {
      warnings.push_back(fmt::format("{}: left out {} with an index past the last of the training file",
                                     table_.source, counted(past_last_, "value")));
    }
    if (const Index rows = table_.earlier_rows + table_.rows; stated_rows_ && rows != stated_rows_) {
      throw InputError(fmt::format("{}:1: this line counts {}, but the file has {}; correct or delete it",
                                   table_.source, counted(*stated_rows_, "row"), rows));
    }
    std::vector<std::int32_t>& columns = table_.sparse->columns;
    if (request_.schema != nullptr || columns.empty()) return;
    std::int32_t least = 1;
    std::int32_t most = 0;
    for (const std::int32_t column : columns) {
      least = std::min(least, column);
      most = std::max(most, column);
    }
    if (least == 0 && stated_first_ == 1) {
      const std::vector<std::int64_t>& offsets = table_.sparse->offsets;
      refuse_index_zero(std::ranges::upper_bound(offsets, std::ranges::find(columns, 0) - columns.begin()) -
                        offsets.begin() - 1);
    }
    if (stated_first_ == 0) least = 0;
    for (std::int32_t& column : columns) column -= least;
    table_.first_index = least;
    table_.width = most - least + 1;
    record_index_uses(table_.rows, table_.width, [&](Index i) { return table_.numbers(i); }, table_.layout);
    request_.report.notes.push_back(fmt::format("{}: feature indices count from {}", table_.source, least));
  }

  /// Whether the options, or the first megabyte, show lists of labels.
  bool sees_label_lists() {
    if (request_.options.problem) return request_.options.problem == Problem::multilabel;
    for (std::string_view rest = source_.peek(); !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
      if (rest[rest.find_first_of(",:#\n")] == ',') return true;
    }
    return false;
  }

  bool starts_with_label_lists_ = sees_label_lists();
  bool empty_lines_are_rows_ = false;
  std::optional<Index> stated_first_;  // by the user or by a comment
  std::optional<Index> stated_rows_;
  Index past_last_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> open_libsvm(const ReadRequest& request, TextSource source) {
  return std::make_unique<LibsvmReader>(request, std::move(source));
}

}  // namespace ilsvm
