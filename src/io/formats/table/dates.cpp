#include "io/formats/table/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

namespace ilsvm {
namespace {

bool is_date(const Level& level) {
  constexpr std::size_t kLongestDate = 48;
  static const std::regex kDate(
      fmt::format(R"(({year}[-/.]{day}[-/.]{day}|{day}[-/.]{day}[-/.]{year}|{day}[-/]{day}[-/]\d\d|)"
                  R"([0-3]\d\.[01]\d\.\d\d|{day}\.?[- ]{month}[- ,]+(\d\d)?\d\d|{month} {day},? {year}))"
                  R"(([T, ]+\d?\d:\d\d.*)?)",
                  fmt::arg("year", R"([12]\d\d\d)"), fmt::arg("day", R"([0-3]?\d)"),
                  fmt::arg("month", R"((jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?)")),
      std::regex::icase);
  return level.is_word() && level.text.size() <= kLongestDate && std::regex_match(level.text, kDate);
}

}  // namespace

bool holds_dates(const Cells& cells) {
  const auto sample = std::span(cells.levels()).first(std::min<std::size_t>(cells.levels().size(), 100));
  return 2 * std::ranges::count_if(sample, is_date) > std::ssize(sample);
}

}  // namespace ilsvm
