#include "options/suggest.hpp"

#include <algorithm>
#include <numeric>

namespace ilsvm {
namespace {

/// The fewest insertions, deletions and replacements that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

/// Edits for each letter of the longer word.
double unlikeness(std::string_view a, std::string_view b) {
  return static_cast<double>(edit_distance(a, b)) / std::max({a.size(), b.size(), std::size_t{1}});
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names) {
  constexpr std::size_t kLongestName = 200;
  constexpr double kWrongSection = 0.1;
  const std::string wanted = lower_case(typed.substr(0, kLongestName));
  std::string_view nearest;
  double least = 0.55;
  for (const std::string_view name : names) {
    const std::string known = lower_case(name);
    const double distance =
        unlikeness(last_part(wanted), last_part(known)) + kWrongSection * unlikeness(wanted, known);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : "; did you mean '" + std::string(nearest) + "'?";
}

std::string alternatives(const std::vector<std::string_view>& names) {
  std::string result;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) result += i + 1 < names.size() ? ", " : " or ";
    result += names[i];
  }
  return result;
}

}  // namespace ilsvm
