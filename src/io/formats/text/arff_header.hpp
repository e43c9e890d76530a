#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/table/table.hpp"
#include "io/formats/text/text_source.hpp"

namespace ilsvm {

/// Splits one line of an ARFF file as Weka does: at blanks and commas, up to a `%`.
class ArffTokens {
 public:
  struct Token {
    std::string_view text;
    bool quoted = false;

    bool is(std::string_view mark) const { return !quoted && text == mark; }
  };

  /// Undoes escapes in place, so tokens point into `line`.
  ArffTokens(std::span<char> line, const std::string& source, Index number)
      : next_(line.data()), end_(next_ + line.size()), source_(source), number_(number) {}

  std::optional<Token> next();
  /// The next token, which must be there.
  Token expect(std::string_view what);
  [[noreturn]] void fail(const std::string& reason) const;
  Index line() const { return number_; }

 private:
  std::string_view take_quoted();

  char* next_;
  char* end_;
  const std::string& source_;
  Index number_;
};

struct ArffHeader {
  std::string relation;
  std::vector<Field> fields;
};

/// Reads up to and including @data.
ArffHeader read_arff_header(TextSource& text, const std::string& source);

struct ArffLabels {
  std::vector<Index> attributes;
  std::string reason;  ///< for the user
  std::filesystem::path xml;
};

/// The attributes that Mulan's XML file names, or else those that MEKA's -C counts, or else the last.
/// Without `xml`, NAME.xml is sought beside NAME.arff and names such as NAME-train.arff.
ArffLabels find_arff_labels(const ArffHeader& header, const std::filesystem::path& arff,
                            std::filesystem::path xml);

}  // namespace ilsvm
