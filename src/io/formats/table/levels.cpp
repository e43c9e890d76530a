#include "io/formats/table/levels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/reader.hpp"

namespace ilsvm {
namespace {

/// As in 1.234.567, but not in the date 1.12.2024.
bool has_points_between_thousands(std::string_view text) {
  const std::size_t first = text.find('.');
  if (first == std::string_view::npos || (text.size() - first) % 4 != 0) return false;
  for (std::size_t at = first; at < text.size(); ++at) {
    if ((text[at] == '.') != ((at - first) % 4 == 0)) return false;
  }
  return true;
}

/// A word that would be a number without its signs and separators, or with the other decimal mark.
bool is_decorated_number(const Level& level) {
  std::string bare = level.text;
  for (const std::string_view sign : {"$", "€", "£", "¥", "%", ",", "'", " ", "\u00A0", "\u202F", "(", ")"}) {
    for (std::size_t at = 0; (at = bare.find(sign, at)) != std::string::npos;) bare.erase(at, sign.size());
  }
  if (has_points_between_thousands(bare)) std::erase(bare, '.');
  const bool marked = bare.size() < level.text.size() || bare.contains('.');
  return level.is_word() && marked && as_number(bare).has_value();
}

/// Whether case tells values apart, as it does for letters and genotypes, or where the user vouches for them.
bool case_matters(const Cells& cells, const Field& field) {
  return field.kind == Kind::category ||
         std::ranges::all_of(cells.levels(), [](const Level& level) { return level.text.size() <= 2; });
}

using Spellings = std::map<std::pair<std::string, double>, std::vector<Level>>;

bool has_leading_zero(const Level& level) {
  return level.text.size() > 1 && level.text[0] == '0' && level.text[1] >= '0' && level.text[1] <= '9';
}

/// Whether numbers are codes, in which 4.1 and 4.10 differ. No program writes one fraction in two ways.
bool numbers_are_codes(const Table& table, const Field& field, const Spellings& spellings) {
  const auto fraction_twice = [](const Spellings::value_type& entry) {
    return entry.second.size() > 1 && !is_whole(entry.first.second);
  };
  if (field.kind == Kind::category || std::ranges::any_of(spellings, fraction_twice)) return true;
  for (const auto& [key, group] : spellings) {
    const auto padded = std::ranges::find_if(group, has_leading_zero);
    if (group.size() == 1 || padded == group.end() || padded->is_word()) continue;
    throw InputError(
        fmt::format("{}: in column {}, {} could be one number or several codes. Write them alike, or list "
                    "the column in data.categorical",
                    table.where(padded->first_row), in_quotes(field.name), name_list(texts_of(group))));
  }
  return false;
}

std::vector<Level> declared_values(const Cells& cells, const Field& field) {
  const NameIndex declared(field.declared);
  std::vector<Level> values = cells.levels();
  std::ranges::sort(values, {}, [&](const Level& level) { return declared.find(level.text); });
  return values;
}

}  // namespace

bool holds_numbers(const Table& table, const Field& field) {
  if (field.kind == Kind::category) return false;
  const Cells& cells = table.cells[field.slot];
  const Level* first = cells.first_word();
  if (first == nullptr) return true;

  Index word_cells = 0;
  Index words = 0;
  bool whole = true;
  for (const Level& level : cells.levels()) {
    word_cells += level.is_word() ? level.count : 0;
    words += level.is_word() ? 1 : 0;
    whole = whole && (level.is_word() || is_whole(level.number));
  }
  const Index numbers = cells.distinct() - words;
  const bool mostly_text = 2 * word_cells > cells.present() && words >= numbers;
  const bool grades =
      whole && numbers <= 10 && word_cells >= 3 && 10 * word_cells >= cells.present();  // 2, 3, 4+
  const bool codes = whole && words > 20 && 10 * word_cells >= cells.present();         // 113803, PC 17599
  if ((mostly_text || grades || codes) && (numbers == 0 || !is_decorated_number(*first))) return false;
  refuse_word(table.where(first->first_row), field.name, first->text, true);
}

void refuse_decorated_numbers(const Table& table, const Field& field) {
  const std::vector<Level>& levels = table.cells[field.slot].levels();
  const auto sample = std::span(levels).first(std::min<std::size_t>(levels.size(), 100));
  if (2 * std::ranges::count_if(sample, is_decorated_number) <= std::ssize(sample)) return;
  const Level& first = *std::ranges::find_if(sample, is_decorated_number);
  throw InputError(
      fmt::format("{}: column {} holds numbers with signs or separators, such as {}. Save them as plain "
                  "numbers, set data.decimal, or "
                  "list the column in data.categorical or data.ignore",
                  table.where(first.first_row), in_quotes(field.name), in_quotes(first.text)));
}

std::vector<Level> distinct_values(const Table& table, const Field& field, ReadReport& report) {
  const Cells& cells = table.cells[field.slot];
  if (field.role != Role::input && cells.distinct() > Cells::kMostNumberLevels) {
    throw InputError(fmt::format("{}: column {} has over {} distinct values, too many for classes or tasks",
                                 table.source, in_quotes(field.name), Cells::kMostNumberLevels));
  }
  if (!field.declared.empty()) return declared_values(cells, field);

  Spellings spellings;
  for (const Level& level : cells.levels()) {
    spellings[level.is_word() ? std::pair("w" + match_key(level.text), 0.0)
                              : std::pair(std::string(), level.number)]
        .push_back(level);
  }
  const bool keep_case = case_matters(cells, field);
  std::vector<Level> values;
  const bool codes = numbers_are_codes(table, field, spellings);
  std::array<std::vector<std::string>, 2> alike;  // matched, and kept apart
  for (auto& [key, group] : spellings) {
    std::ranges::stable_sort(group, std::greater(), &Level::count);
    const bool words = group.front().is_word();
    const bool apart = words ? keep_case : codes;
    if ((words || apart) && group.size() > 1)
      std::ranges::copy(texts_of(group), std::back_inserter(alike[apart ? 1 : 0]));
    values.push_back(group.front());
    for (const Level& other : std::span(group).subspan(1)) {
      if (apart) {
        values.push_back(other);
      } else {
        values.back().count += other.count;
      }
    }
  }
  for (const std::size_t apart : {0, 1}) {
    if (alike[apart].empty()) continue;
    report.warnings.push_back(
        fmt::format("in column {}, {} differ only by case or spelling: they are {}", in_quotes(field.name),
                    name_list(alike[apart]),
                    apart == 1 ? "kept apart" : "matched, unless data.categorical lists the column"));
  }
  return values;
}

std::vector<std::string> texts_of(std::span<const Level> levels) {
  std::vector<std::string> texts;
  for (const Level& level : levels) texts.push_back(level.text);
  return texts;
}

std::vector<Level> listed_labels(const Level& list) {
  std::vector<Level> labels;
  for (std::string_view rest = list.text; !rest.empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    const std::string_view label = unpadded(rest.substr(0, comma));
    if (!label.empty()) labels.push_back({std::string(label), as_number(label).value_or(kMissingNumber)});
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  return labels;
}

}  // namespace ilsvm
