#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ilsvm {

/// What a text says as a date or a time.
struct SpelledDate {
  /// Days since the start of 1970 in UTC, for each DateOrder. NaN where that order gives no date. They are
  /// equal where the spelling leaves no doubt.
  std::array<double, 3> days{};
  bool has_date = true;  ///< otherwise the days count from midnight
  bool dotted = false;   ///< as in 1.2.2024, which is the first of February wherever it is written so
  /// Codes, versions and scores look the same: 2011-12, 1.2.10, 3:15.
  bool doubtful = false;
};

/// Reads 2024-01-31, 31/1/24, 31.01.2024, Wed, 31 Jan 2024, January 31st, 2024, 2024-01 and the like, each
/// with or without a time such as T15:30:00.5+01:00 or 3:30 pm; or a time alone.
std::optional<SpelledDate> parse_date(std::string_view text);

/// Reads dates by a pattern of Java's SimpleDateFormat, as an ARFF file declares one.
class DatePattern {
 public:
  explicit DatePattern(const std::string& pattern);
  ~DatePattern();

  /// parse_date() serves a text that does not follow the pattern, and all where that names no year.
  std::optional<SpelledDate> parse(std::string_view text) const;

 private:
  struct Format;
  std::unique_ptr<Format> format_;
};

}  // namespace ilsvm
