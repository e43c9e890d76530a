#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ilsvm/matrix.hpp"

// The user's words: names of columns, classes and categories.
namespace ilsvm {

/// Without the spaces, no-break spaces, tabs and carriage returns around it.
std::string_view unpadded(std::string_view text);
/// A form that is equal for names that differ only by case, padding or Unicode composition.
std::string folded(std::string_view text);
/// folded(), without a full stop at the end.
std::string match_key(std::string_view text);
bool is_utf8(std::string_view text);
/// 1, true and yes are on; 0, -1, false and no are off.
std::optional<bool> as_truth(std::string_view text);

/// In quotes, shortened and safe to print.
std::string in_quotes(std::string_view text);
/// The first few names, in quotes, and how many more there are.
std::string name_list(std::span<const std::string> names);
/// "1 row", "2 rows".
std::string counted(Index count, std::string_view noun);
/// "1", "2", ...
std::vector<std::string> numbered_names(Index count);

/// Finds a name as written, or else the only one with the same match_key().
class NameIndex {
 public:
  static constexpr Index kAbsent = -1;

  explicit NameIndex(std::span<const std::string> names);

  Index find(const std::string& name) const;
  /// Finds a name that spells this number, so that 1, 1.0 and +1 match.
  Index find_number(double number) const;
  /// Among names that say yes and no, finds the one that says what `text` does: True for 1 or yes. One number
  /// never stands for another.
  Index find_truth(std::string_view text) const;

 private:
  std::unordered_map<std::string, Index> exact_;
  std::unordered_map<std::string, Index> folded_;  // kAbsent where several names fold alike
  std::map<double, Index> numbers_;                // likewise
  std::array<Index, 2> truths_{kAbsent, kAbsent};  // no, yes
};

}  // namespace ilsvm
