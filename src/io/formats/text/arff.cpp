#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/text/arff_header.hpp"
#include "io/formats/text/text_reader.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr Index kRowsForOrigins = 200;
/// The name of the declared value '', since an empty name would be a missing value.
constexpr std::string_view kEmptyNominal = "''";

/// A nominal of 0 and 1 is its own indicator.
bool is_indicator(const Field& field) {
  return !field.declared.empty() && std::ranges::all_of(field.declared, [](const std::string& value) {
    return value == "0" || value == "1";
  });
}

/// Calls `visit` with the tokens and the first token of each line that has any, until it returns false.
template <class Visit>
void for_each_arff_row(TextBlock& block, const std::string& source, const Visit& visit) {
  Index number = block.first_line;
  for (std::size_t at = 0; at < block.text.size(); ++number) {
    const std::size_t end = block.text.find('\n', at);
    ArffTokens tokens(std::span(block.text).subspan(at, end - at), source, number);
    at = end + 1;
    if (const auto first = tokens.next(); first && !visit(tokens, *first)) return;
  }
}

class ArffReader : public TextReader {
 public:
  ArffReader(const ReadRequest& request, TextSource source) : TextReader(request, std::move(source)) {
    const ArffHeader header = read_arff_header(source_, table_.source);
    table_.fields = header.fields;
    survey();
    const bool needs_labels = request.schema == nullptr && request.options.target.empty();
    const ArffLabels labels =
        needs_labels ? find_arff_labels(header, request.path, request.labels) : ArffLabels{};
    for (Field& field : table_.fields) {
      field.declared_numeric = field.kind == Kind::number;
      if (is_indicator(field)) field.kind = Kind::number;
    }
    plan_fields(table_, request, labels.attributes);
    for (Field& field : table_.fields) {
      if (field.role == Role::target && !field.declared.empty()) field.kind = Kind::category;
      if (!request.literal() && (request.schema == nullptr ||
                                 std::ranges::count(known_values(*request.schema, field), kEmptyNominal) > 0))
        std::ranges::replace(field.declared, std::string(), std::string(kEmptyNominal));
    }
    request.report.used_keys.insert("data.missing");
    if (needs_labels) request.report.used_keys.insert("data.train_labels");
    if (needs_labels) request.report.notes.push_back("targets: " + labels.reason);
    if (!labels.xml.empty()) request.report.side_files.push_back(labels.xml);
    prepare_omitted_values();
  }

  bool read() override {
    const bool more = TextReader::read();
    if (!more || request_.schema != nullptr) check_nominals();
    return more;
  }

 private:
  /// The first row decides between sparse and dense storage, and dense rows give the origins.
  void survey() {
    TextBlock sample{std::string(source_.peek()), source_.line()};
    std::vector<OriginFinder> finders(table_.fields.size());
    Index rows = 0;
    for_each_arff_row(sample, table_.source, [&](ArffTokens& tokens, ArffTokens::Token first) {
      if (first.is("{") && rows == 0) table_.sparse.emplace();
      if (first.is("{")) return false;
      std::optional<ArffTokens::Token> token = first;
      for (std::size_t j = 0; token && j < finders.size(); token = tokens.next(), ++j) {
        if (!missing_.contains(token->text)) finders[j].add(as_number(token->text).value_or(kMissingNumber));
      }
      return ++rows < kRowsForOrigins;
    });
    for (std::size_t j = 0; j < finders.size(); ++j) table_.fields[j].origin = finders[j].origin();
  }

  /// What a sparse row omits is 0 for a number, and the first declared value for a nominal.
  void prepare_omitted_values() {
    omitted_numbers_.resize(table_.width);
    omitted_cells_.resize(table_.cells.size());
    for (const Field& field : table_.fields) {
      const std::string_view first = field.declared.empty() ? std::string_view() : field.declared.front();
      if (field.in_numbers()) {
        omitted_numbers_[field.slot] = stored(as_number(first).value_or(0), field, source_.line());
        if (omitted_numbers_[field.slot] != 0) table_.sparse.reset();
      } else if (field.in_cells()) {
        const std::string_view omitted = field.declared_numeric ? "0" : first;
        if (!missing_.contains(omitted)) omitted_cells_[field.slot] = omitted;
      }
    }
  }

  void parse(TextBlock& block, ParsedRows& rows) const override {
    const auto lines = static_cast<double>(std::ranges::count(block.text, '\n'));
    require_memory(lines * (64.0 * static_cast<double>(omitted_cells_.size()) +
                            (table_.sparse ? 0 : 16.0 * static_cast<double>(table_.width))),
                   "reading " + table_.source);
    std::vector<Index> indices;
    for_each_arff_row(block, table_.source, [&](ArffTokens& tokens, ArffTokens::Token first) {
      rows.lines.push_back(tokens.line());
      rows.cells.append_range(omitted_cells_);
      if (!table_.sparse) rows.dense.append_range(omitted_numbers_);
      if (first.is("{")) {
        parse_sparse(tokens, indices, rows);
      } else {
        parse_dense(tokens, first, rows);
      }
      if (table_.sparse) end_row(rows.sparse);
      rows.weights.push_back(parse_weight(tokens));
      return true;
    });
  }

  void parse_dense(ArffTokens& tokens, ArffTokens::Token first, ParsedRows& rows) const {
    put(table_.fields[0], first, rows);
    for (std::size_t j = 1; j < table_.fields.size(); ++j) {
      const auto token = tokens.next();
      if (!token || token->is("{"))
        tokens.fail(fmt::format("this row has {}, but there are {} attributes",
                                counted(static_cast<Index>(j), "value"), table_.fields.size()));
      put(table_.fields[j], *token, rows);
    }
  }

  void parse_sparse(ArffTokens& tokens, std::vector<Index>& indices, ParsedRows& rows) const {
    indices.clear();
    for (auto token = tokens.expect("'}'"); !token.is("}"); token = tokens.expect("'}'")) {
      const Index index = as_whole_number(token.text).value_or(-1);
      if (index < 0 || index >= std::ssize(table_.fields)) {
        tokens.fail(fmt::format("expected an attribute's index, from 0 to {}, but found {}",
                                table_.fields.size() - 1, in_quotes(token.text)));
      }
      const ArffTokens::Token value = tokens.expect("a value");
      if (value.is("}")) tokens.fail(fmt::format("the index {} has no value", index));
      put(table_.fields[index], value, rows);
      indices.push_back(index);
    }
    std::ranges::sort(indices);
    if (const auto repeated = std::ranges::adjacent_find(indices); repeated != indices.end()) {
      tokens.fail(fmt::format("the index {} is repeated", *repeated));
    }
  }

  float parse_weight(ArffTokens& tokens) const {
    const auto open = tokens.next();
    if (!open) return 1;
    if (!open->is("{"))
      tokens.fail(
          fmt::format("this row has more values than the {} attributes. A value with spaces needs quotes",
                      table_.fields.size()));
    const double weight = as_number(tokens.expect("the row's weight").text).value_or(-1);
    if (!(weight >= 0) || overflows_float(weight) || !tokens.expect("'}'").is("}") || tokens.next()) {
      tokens.fail("a row's weight is a number from 0 up, in braces, at the end of the row");
    }
    return static_cast<float>(weight);
  }

  /// Empty for a missing value.
  std::string_view value_text(const Field& field, ArffTokens::Token token) const {
    const std::string_view text = unpadded(token.text);
    if (text.empty()) return std::ranges::contains(field.declared, kEmptyNominal) ? kEmptyNominal : text;
    return token.is("?") || (field.in_numbers() ? missing_inputs_ : missing_).contains(text)
               ? std::string_view()
               : text;
  }

  void put(const Field& field, ArffTokens::Token token, ParsedRows& rows) const {
    const std::string_view text = value_text(field, token);
    if (field.in_cells()) std::span(rows.cells).last(omitted_cells_.size())[field.slot] = text;
    if (!field.in_numbers()) return;
    const Index line = rows.lines.back();
    if (!text.empty() && !field.declared.empty() && !std::ranges::contains(field.declared, text)) {
      refuse_undeclared(where(line), field, text);
    }
    const float value = text.empty() ? stored(kMissingNumber, field, line) : stored(text, field, line);
    if (!table_.sparse) {
      std::span(rows.dense).last(table_.width)[field.slot] = value;
    } else if (value != 0) {
      rows.sparse.columns.push_back(static_cast<std::int32_t>(field.slot));
      rows.sparse.values.push_back(value);
    }
  }

  void check_nominals() const {
    for (const Field& field : table_.fields) {
      if (!field.in_cells()) continue;
      const Cells& cells = table_.cells[field.slot];
      const Level* word = cells.first_word();
      if (word != nullptr && field.declared_numeric)
        refuse_word(table_.where(word->first_row), field.name, word->text, false);
      if (field.declared.empty()) continue;
      const std::set<std::string_view> declared(field.declared.begin(), field.declared.end());
      for (const Level& level : cells.levels()) {
        if (!declared.contains(level.text))
          refuse_undeclared(table_.where(level.first_row), field, level.text);
      }
    }
  }

  [[noreturn]] static void refuse_undeclared(const std::string& place, const Field& field,
                                             std::string_view text) {
    throw InputError(fmt::format("{}: {} is not among the declared values of {}: {}", place, in_quotes(text),
                                 in_quotes(field.name), name_list(field.declared)));
  }

  std::vector<float> omitted_numbers_;
  std::vector<std::string_view> omitted_cells_;
};

}  // namespace

std::unique_ptr<TableReader> open_arff(const ReadRequest& request, TextSource source) {
  return std::make_unique<ArffReader>(request, std::move(source));
}

}  // namespace ilsvm
