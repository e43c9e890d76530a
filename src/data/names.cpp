#include "data/names.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <utility>

#include "data/number.hpp"

namespace ilsvm {
namespace {

icu::UnicodeString to_unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// The one name that says no and the one that says yes. Among other names, N, T and 1 are mere codes.
std::array<Index, 2> find_truths(std::span<const std::string> names) {
  constexpr std::array kNeither{NameIndex::kAbsent, NameIndex::kAbsent};
  constexpr std::size_t kMostAnswers = 8;
  if (names.size() > kMostAnswers) return kNeither;
  std::array truths = kNeither;
  for (Index i = 0; i < std::ssize(names); ++i) {
    const std::optional<bool> truth = as_truth(names[i]);
    if (!truth) continue;
    const bool code = names[i].size() == 1 || as_number(names[i]);
    if (std::exchange(truths[*truth ? 1 : 0], i) != NameIndex::kAbsent || (code && names.size() > 2))
      return kNeither;
  }
  return names.size() == 1 || !std::ranges::contains(truths, NameIndex::kAbsent) ? truths : kNeither;
}

}  // namespace

std::string_view unpadded(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  while (!text.empty()) {
    if (blank(text.front())) {
      text.remove_prefix(1);
    } else if (blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return to_utf8(normalizer->normalize(to_unicode(text), status).trim());
}

std::string match_key(std::string_view text) {
  std::string key = folded(text);
  if (key.size() > 1 && key.back() == '.') key.pop_back();
  return key;
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::optional<bool> as_truth(std::string_view text) {
  if (const std::optional<double> number = as_number(text))
    return *number == 0 || std::abs(*number) == 1 ? std::optional(*number == 1) : std::nullopt;
  const std::string word = folded(text);
  if (word == "true" || word == "t" || word == "yes" || word == "y") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n") return false;
  return std::nullopt;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  icu::UnicodeString shown = to_unicode(text.substr(0, kLongest));
  for (std::int32_t i = 0; i < shown.length(); ++i) {
    if (u_charType(shown[i]) == U_CONTROL_CHAR) shown.setCharAt(i, u' ');
  }
  return fmt::format("'{}{}'", to_utf8(shown), text.size() > kLongest ? "..." : "");
}

std::string name_list(std::span<const std::string> names) {
  const std::size_t shown = names.size() <= 12 ? names.size() : 10;
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) list += (i > 0 ? ", " : "") + in_quotes(names[i]);
  return shown < names.size() ? fmt::format("{} and {} more", list, names.size() - shown) : list;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::vector<std::string> numbered_names(Index count) {
  std::vector<std::string> names;
  for (Index i = 1; i <= count; ++i) names.push_back(std::to_string(i));
  return names;
}

NameIndex::NameIndex(std::span<const std::string> names) : truths_(find_truths(names)) {
  for (Index i = 0; i < std::ssize(names); ++i) {
    exact_.emplace(names[i], i);
    const auto [place, fresh] = folded_.emplace(match_key(names[i]), i);
    if (!fresh) place->second = kAbsent;
    const std::optional<double> number = as_number(names[i]);
    if (number && !std::isnan(*number) && !numbers_.emplace(*number, i).second) numbers_[*number] = kAbsent;
  }
}

Index NameIndex::find(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  const auto found = folded_.find(match_key(name));
  return found != folded_.end() ? found->second : kAbsent;
}

Index NameIndex::find_number(double number) const {
  const auto found = std::isnan(number) ? numbers_.end() : numbers_.find(number);
  return found != numbers_.end() ? found->second : kAbsent;
}

Index NameIndex::find_truth(std::string_view text) const {
  if (std::ranges::max(truths_) == kAbsent) return kAbsent;
  const std::optional<bool> truth = as_truth(text);
  const Index found = truth ? truths_[*truth ? 1 : 0] : kAbsent;
  const auto is_found = [&](const auto& number) { return number.second == found; };
  return as_number(text) && std::ranges::any_of(numbers_, is_found) ? kAbsent : found;
}

}  // namespace ilsvm
