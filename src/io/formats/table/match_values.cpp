#include "io/formats/table/match_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/levels.hpp"

namespace ilsvm {
namespace {

std::vector<Index> match_levels(const Cells& cells, const NameIndex& names, bool literal) {
  const bool three_signs = cells.holds(0) && cells.holds(-1);  // then either could be the no
  std::vector<Index> places;
  for (const Level& level : cells.levels()) {
    Index found = names.find(level.text);
    if (found == NameIndex::kAbsent) found = names.find_number(level.number);
    if (found == NameIndex::kAbsent && !literal && !three_signs) found = names.find_truth(level.text);
    // The apostrophe that keeps a label text in a spreadsheet.
    if (found == NameIndex::kAbsent && !literal && level.text.starts_with('\''))
      found = names.find(level.text.substr(1));
    places.push_back(found);
  }
  return places;
}

/// As M is of male, and NY of New York: the first letter, and others in their order. S1 is none of S10.
bool is_abbreviation(std::string_view brief, std::string_view full) {
  const auto digits = [](std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; });
  };
  if (brief.empty() || brief.size() >= full.size() || brief[0] != full[0] || digits(brief) != digits(full))
    return false;
  for (const char letter : full) {
    if (brief.starts_with(letter)) brief.remove_prefix(1);
  }
  return brief.empty();
}

/// Distinct values, whatever their spelling.
struct ValueSet {
  std::set<double> numbers;
  std::set<std::string> words;

  explicit ValueSet(std::span<const std::string> texts) {
    for (const std::string& text : texts) {
      if (const auto number = as_number(text); number && !std::isnan(*number)) {
        numbers.insert(*number);
      } else {
        words.insert(match_key(text));
      }
    }
  }

  std::size_t size() const { return numbers.size() + words.size(); }
  /// Whether they are 0, 1, 2, ..., or 1, 2, 3, ..., or -1 and 1.
  bool is_numbering() const {
    if (!words.empty() || !std::ranges::all_of(numbers, is_whole)) return false;
    const double first = *numbers.begin();
    return numbers == std::set{-1.0, 1.0} ||
           ((first == 0 || first == 1) &&
            *numbers.rbegin() - first + 1 == static_cast<double>(numbers.size()));
  }
  /// Whether they are most of the other's, with 1 for its 0 or 0 for its 1.
  bool is_shifted(const ValueSet& other) const {
    if (!words.empty() || !other.words.empty() || std::min(*numbers.begin(), *other.numbers.begin()) != 0)
      return false;
    const double shift = *numbers.begin() - *other.numbers.begin();
    return std::abs(shift) == 1 && 2 * size() > other.size() &&
           !numbers.contains(shift > 0 ? 0 : *other.numbers.rbegin()) &&
           std::ranges::all_of(numbers, [&](double own) { return other.numbers.contains(own - shift); });
  }
  /// Whether most words pair off, as abbreviations, with a good part of the other's. Among many, a few do by
  /// chance.
  bool pairs_by_abbreviation(const ValueSet& other) const {
    constexpr std::size_t kMostWords = 1000;
    const std::size_t larger = std::max(words.size(), other.words.size());
    if (larger > kMostWords) return false;
    std::set<std::string> open = other.words;
    for (const std::string& word : words) {
      const auto twin = std::ranges::find_if(open, [&](const std::string& theirs) {
        return is_abbreviation(word, theirs) || is_abbreviation(theirs, word);
      });
      if (twin != open.end()) open.erase(twin);
    }
    const std::size_t pairs = other.words.size() - open.size();
    return pairs >= 2 && 2 * pairs > words.size() && 3 * pairs > larger;
  }
};

}  // namespace

std::vector<std::int32_t> match_cells(const Cells& cells, const NameIndex& names, bool literal) {
  const std::vector<Index> by_level = match_levels(cells, names, literal);
  std::vector<std::int32_t> places(cells.rows());
  for (Index i = 0; i < cells.rows(); ++i) {
    places[i] = static_cast<std::int32_t>(cells.level(i) >= 0 ? by_level[cells.level(i)]
                                                              : names.find_number(cells.number(i)));
  }
  return places;
}

void refuse_recoded(const Table& table, const Field& field, const Cells& cells,
                    std::span<const std::string> names) {
  if (!table.later || names.size() < 2 || cells.distinct() < 2) return;
  const std::vector<std::string> texts = texts_of(cells.levels());
  const auto is_name = [known = std::set<std::string_view>(names.begin(), names.end())](
                           const std::string& text) { return known.contains(text); };
  if (std::ranges::all_of(texts, is_name)) return;
  const Index unseen =
      std::ranges::count(match_levels(cells, NameIndex(names), /*literal=*/false), NameIndex::kAbsent);
  if (unseen == 0) return;

  const ValueSet trained(names);
  const ValueSet given(texts);
  const bool renumbered =
      (given.size() == trained.size() && given.is_numbering() && trained.is_numbering()) ||
      given.is_shifted(trained);
  const bool other_kind =
      (given.words.empty() && trained.numbers.empty()) || (given.numbers.empty() && trained.words.empty());
  // A file may well hold new tasks only.
  const bool respelled = field.role != Role::task && unseen == std::ssize(texts) &&
                         (other_kind || given.pairs_by_abbreviation(trained));
  if (!renumbered && !respelled) return;
  throw InputError(
      fmt::format("{}: column {} holds {}, where the training data had {}. They seem to be {}; write them as "
                  "in training, or leave the cells empty if they are new",
                  table.source, in_quotes(field.name), name_list(texts), name_list(names),
                  renumbered ? "counted from another number" : "another spelling of the same values"));
}

}  // namespace ilsvm
