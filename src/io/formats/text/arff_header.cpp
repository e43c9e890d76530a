#include "io/formats/text/arff_header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

bool separates_tokens(char c) { return c == ',' || (c >= 0 && c <= ' '); }
bool is_brace(char c) { return c == '{' || c == '}'; }

std::string checked_name(ArffTokens& tokens, const std::string& source, std::string_view text) {
  if (!is_utf8(text)) refuse_encoding(fmt::format("{}:{}", source, tokens.line()), text);
  return std::string(text);
}

Field read_attribute(ArffTokens& tokens, const std::string& source) {
  Field field{.name = checked_name(tokens, source, tokens.expect("the attribute's name").text)};
  const ArffTokens::Token type = tokens.expect("the attribute's type");
  if (type.is("{")) {
    field.kind = Kind::category;
    for (auto value = tokens.expect("'}'"); !value.is("}"); value = tokens.expect("'}'")) {
      field.declared.push_back(checked_name(tokens, source, unpadded(value.text)));
    }
    return field;
  }
  const std::string name = folded(type.text);
  if (name == "string") {
    field.kind = Kind::unknown;
  } else if (name == "date") {
    field.kind = Kind::date;
    if (const auto pattern = tokens.next()) field.dates.pattern = checked_name(tokens, source, pattern->text);
  } else if (name == "relational") {
    field.kind = Kind::relational;
  } else if (name != "numeric" && name != "real" && name != "integer") {
    tokens.fail(fmt::format("attribute {} has the unknown type {}. A name with spaces needs quotes",
                            in_quotes(field.name), in_quotes(type.text)));
  }
  return field;
}

}  // namespace

std::optional<ArffTokens::Token> ArffTokens::next() {
  while (next_ != end_ && separates_tokens(*next_)) ++next_;
  if (next_ == end_ || *next_ == '%') return std::nullopt;
  if (*next_ == '\'' || *next_ == '"') return Token{take_quoted(), true};
  const char* first = next_++;
  while (!is_brace(*first) && next_ != end_ && !separates_tokens(*next_) && !is_brace(*next_) &&
         *next_ != '%')
    ++next_;
  return Token{{first, static_cast<std::size_t>(next_ - first)}};
}

std::string_view ArffTokens::take_quoted() {
  const char quote = *next_++;
  char* const first = next_;
  char* last = first;
  for (; next_ != end_ && *next_ != quote; ++next_) {
    char c = *next_;
    if (c == '\\' && next_ + 1 != end_) {
      c = *++next_;
      c = c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
    }
    *last++ = c;
  }
  if (next_ == end_) fail("a quote is never closed");
  ++next_;
  return {first, static_cast<std::size_t>(last - first)};
}

ArffTokens::Token ArffTokens::expect(std::string_view what) {
  const std::optional<Token> token = next();
  if (!token) fail(fmt::format("the line ends before {}", what));
  return *token;
}

void ArffTokens::fail(const std::string& reason) const {
  throw InputError(fmt::format("{}:{}: {}", source_, number_, reason));
}

ArffHeader read_arff_header(TextSource& text, const std::string& source) {
  ArffHeader header;
  Index depth = 0;  // of relational attributes, whose own attributes are no columns
  while (std::optional<std::string> line = text.take_line()) {
    const std::string written = *line;
    ArffTokens tokens(*line, source, text.line() - 1);
    const std::optional<ArffTokens::Token> first = tokens.next();
    if (!first) continue;
    const std::string keyword = folded(first->text);
    if (keyword == "@relation") {
      header.relation = written;
    } else if (keyword == "@attribute") {
      Field field = read_attribute(tokens, source);
      const bool opens = field.kind == Kind::relational;
      if (depth == 0) header.fields.push_back(std::move(field));
      if (opens) ++depth;
      if (std::ssize(header.fields) > kMostColumns)
        tokens.fail(fmt::format("over {} attributes", kMostColumns));
    } else if (keyword == "@end" && depth > 0) {
      --depth;
    } else if (keyword == "@data" && !header.fields.empty()) {
      if (tokens.next()) tokens.fail("the rows must start on the line after @data");
      return header;
    } else {
      tokens.fail(fmt::format("expected @relation, @attribute or, after them, @data, but found {}",
                              in_quotes(first->text)));
    }
  }
  throw InputError(source + " has no @data line");
}

}  // namespace ilsvm
