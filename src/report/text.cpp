#include "report/text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

namespace ilsvm::report {
namespace {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Control characters, which XML forbids and which would end a table's row, become spaces.
std::string escape(std::string_view text, Replacements replacements) {
  std::string escaped;
  while (!text.empty()) {
    const auto* match =
        std::ranges::find_if(replacements, [&](const auto& pair) { return text.starts_with(pair.first); });
    if (match == replacements.end()) {
      escaped += static_cast<unsigned char>(text.front()) < ' ' ? ' ' : text.front();
      text.remove_prefix(1);
    } else {
      escaped += match->second;
      text.remove_prefix(match->first.size());
    }
  }
  return escaped;
}

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

std::size_t offset_of_character(std::string_view text, Index character) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (starts_character(text[offset]) && character-- == 0) return offset;
  }
  return text.size();
}

/// `value` with the precision that suits a number of the size of `reference`.
std::string format_like(double value, double reference) {
  const double size = std::abs(reference);
  if (size >= 1e6 || size < 1e-3) return fmt::format("{:.3g}", value);
  const int whole_digits = size < 1 ? 0 : static_cast<int>(std::log10(size)) + 1;
  return fmt::format("{:.{}f}", value, std::max(0, 4 - whole_digits));
}

}  // namespace

std::string escape_controls(std::string_view text) { return escape(text, {}); }

std::string escape_markup(std::string_view text) {
  return escape(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

std::string escape_markdown(std::string_view text) {
  return escape(text, {{"&", "&amp;"},
                       {"<", "&lt;"},
                       {">", "&gt;"},
                       {"$", "&#36;"},
                       {"~", "&#126;"},
                       {"\\", "\\\\"},
                       {"`", "\\`"},
                       {"*", "\\*"},
                       {"_", "\\_"},
                       {"[", "\\["},
                       {"]", "\\]"},
                       {"|", "\\|"}});
}

std::string escape_latex(std::string_view text) {
  // Braces keep [ and * from being read as arguments of the \\ that ends the row above.
  return escape(text, {{"\\", "\\textbackslash{}"},
                       {"{", "\\{"},
                       {"}", "\\}"},
                       {"$", "\\$"},
                       {"&", "\\&"},
                       {"#", "\\#"},
                       {"%", "\\%"},
                       {"_", "\\_"},
                       {"^", "\\textasciicircum{}"},
                       {"~", "\\textasciitilde{}"},
                       {"<", "\\textless{}"},
                       {">", "\\textgreater{}"},
                       {"|", "\\textbar{}"},
                       {"[", "{[}"},
                       {"*", "{*}"},
                       {"±", "$\\pm$"},
                       {"–", "--"},
                       {"…", "\\ldots{}"}});
}

Index count_characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::string shorten(std::string_view text, Index most) {
  const Index length = count_characters(text);
  if (length <= most) return std::string(text);
  const Index tail = most / 3;
  return fmt::format("{}…{}", text.substr(0, offset_of_character(text, most - tail - 1)),
                     text.substr(offset_of_character(text, length - tail)));
}

std::string file_stem(std::string_view text) {
  constexpr std::size_t kLongest = 96;
  std::string stem;
  for (const char c : text) {
    const bool alphanumeric = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (alphanumeric || (!stem.empty() && (c == '.' || c == '_'))) {
      stem += c;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  stem = stem.substr(0, kLongest);
  stem.erase(stem.find_last_not_of("-.") + 1);
  return stem.empty() ? "unnamed" : stem;
}

std::string format_number(double value) { return std::isfinite(value) ? format_like(value, value) : "–"; }

std::string format_estimate(double mean, double deviation) {
  if (!std::isfinite(mean) || !std::isfinite(deviation)) return format_number(mean);
  const double size = std::max(std::abs(mean), deviation);
  return format_like(mean, size) + " ± " + format_like(deviation, size);
}

std::string format_count(Index count, std::string_view noun) {
  const std::string_view plural = count == 1 ? "" : noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, plural);
}

}  // namespace ilsvm::report
