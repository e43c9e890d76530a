#include "io/formats/table/cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"

namespace ilsvm {
namespace {

/// A code with more digits than a double holds. Read as numbers, two such codes could become one.
bool is_long_code(std::string_view text) {
  return text.size() > 15 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::optional<bool> Level::as_label() const { return as_truth(text); }

bool Cells::add(std::string_view text, char decimal) {
  if (text.empty()) {
    codes_.push_back(kMissingCode);
    return true;
  }
  auto found = code_of_.find(text);
  if (found == code_of_.end()) {
    const double number =
        is_long_code(text) ? kMissingNumber : as_number(text, decimal).value_or(kMissingNumber);
    if (!std::isnan(number) && std::ssize(levels_) >= kMostNumberLevels) {
      add_other_number(number);
      return true;
    }
    if (std::isnan(number) && !is_utf8(text)) return false;
    found = code_of_.emplace(text, static_cast<std::int32_t>(levels_.size())).first;
    Level& level = levels_.emplace_back(Level{std::string(text), number, 0, rows()});
    if (!level.is_word()) std::ranges::replace(level.text, decimal, '.');
  }
  ++levels_[found->second].count;
  ++present_;
  codes_.push_back(found->second);
  return true;
}

void Cells::add(double number) {
  if (std::isnan(number)) {
    codes_.push_back(kMissingCode);
  } else if (std::ssize(levels_) >= kMostNumberLevels) {
    add_other_number(number);
  } else {
    add(std::abs(number) < 1e15 ? fmt::format("{}", number) : fmt::format("{:.16e}", number));
  }
}

void Cells::add_other_number(double number) {
  other_numbers_.push_back(number);
  ++present_;
  codes_.push_back(kMissingCode - static_cast<std::int32_t>(other_numbers_.size()));
}

void Cells::mark_missing(std::string_view text) {
  const auto found = code_of_.find(text);
  if (found == code_of_.end()) return;
  const std::int32_t gone = found->second;
  const auto recode = [gone](std::int32_t& code) {
    code = code == gone ? kMissingCode : code - (code > gone ? 1 : 0);
  };
  present_ -= levels_[gone].count;
  levels_.erase(levels_.begin() + gone);
  code_of_.erase(found);
  std::ranges::for_each(codes_, recode);
  for (auto& [spelling, code] : code_of_) recode(code);
}

std::string Cells::text(Index row) const {
  if (missing(row)) return {};
  return level(row) >= 0 ? levels_[level(row)].text : fmt::format("{}", number(row));
}

bool Cells::holds(double number) const { return std::ranges::contains(levels_, number, &Level::number); }

double Cells::number(Index row) const {
  const std::int32_t code = codes_[row];
  if (code == kMissingCode) return kMissingNumber;
  return code >= 0 ? levels_[code].number : other_numbers_[kMissingCode - 1 - code];
}

bool Cells::only_whole_numbers() const {
  return std::ranges::all_of(levels_, is_whole, &Level::number) &&
         std::ranges::all_of(other_numbers_, is_whole);
}

const Level* Cells::first_word() const {
  const auto word = std::ranges::find_if(levels_, &Level::is_word);
  return word != levels_.end() ? &*word : nullptr;
}

}  // namespace ilsvm
