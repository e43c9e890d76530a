#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// One spelling that occurs in a column.
struct Level {
  std::string text;
  double number = 0;  ///< NaN for a word
  Index count = 0;
  Index first_row = 0;

  bool is_word() const { return std::isnan(number); }
  /// The value as a label: 1, true and yes are on; 0, -1, false and no are off.
  std::optional<bool> as_label() const;
};

/// A column kept as it was written, words and numbers alike: a target, or an input that may be categories.
class Cells {
 public:
  /// Numbers past this many distinct spellings are kept without a level.
  static constexpr Index kMostNumberLevels = 50'000;

  /// An empty text is a missing value. Returns false, and adds nothing, if the text is not UTF-8.
  bool add(std::string_view text, char decimal = '.');
  void add(double number);
  /// Turns the cells that are spelled so into missing values.
  void mark_missing(std::string_view text);

  /// The given rows, to read and not to add to.
  Cells select(std::span<const Index> rows) const;

  Index rows() const { return std::ssize(codes_); }
  bool missing(Index row) const { return codes_[row] == kMissingCode; }
  /// The row's place in levels(); negative if it has none.
  Index level(Index row) const { return codes_[row]; }
  /// NaN for a word or a missing value.
  double number(Index row) const;
  /// Empty for a missing value.
  std::string text(Index row) const;
  const std::vector<Level>& levels() const { return levels_; }

  Index present() const { return present_; }
  /// How many distinct spellings there are, taking each number without a level to be distinct.
  Index distinct() const { return std::ssize(levels_) + std::ssize(other_numbers_); }
  bool only_whole_numbers() const;
  /// Whether a level spells the number.
  bool holds(double number) const;
  /// The first word, or null.
  const Level* first_word() const;

 private:
  static constexpr std::int32_t kMissingCode = -1;  // lower codes count through other_numbers_

  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void add_other_number(double number);

  std::vector<std::int32_t> codes_;
  std::vector<Level> levels_;
  std::vector<double> other_numbers_;
  std::unordered_map<std::string, std::int32_t, TextHash, std::equal_to<>> code_of_;
  Index present_ = 0;
};

}  // namespace ilsvm
