#include "io/formats/table/dates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/input_names.hpp"
#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/date_spelling.hpp"

namespace ilsvm {
namespace {

constexpr std::array<std::string_view, 3> kOrderWords{"day first", "month first", "year first"};

double days_in(const SpelledDate& date, DateOrder order) {
  return date.days[static_cast<std::size_t>(order)];
}
std::string_view order_words(DateOrder order) { return kOrderWords[static_cast<std::size_t>(order)]; }
bool depends_on_order(const SpelledDate& date) {
  return date.days[0] != date.days[1] || date.days[0] != date.days[2];
}

/// The dates of one column, each spelling parsed once.
class DateColumn {
 public:
  DateColumn(const Table& table, const Field& field)
      : table_(table), field_(field), cells_(table.cells[field.slot]) {
    const DatePattern pattern(field.dates.pattern);
    for (Index row = 0; row < cells_.rows(); ++row) {
      if (cells_.missing(row) ||
          (cells_.level(row) >= 0 && cells_.levels()[cells_.level(row)].first_row < row))
        continue;
      const std::optional<SpelledDate> date = pattern.parse(cells_.text(row));
      if (!date) refuse(row, "which is no date or time. Correct the cell");
      dates_.push_back(*date);
      rows_.push_back(row);
    }
  }

  /// Whether the cells are times of day alone, as `known` says if it is set.
  std::optional<bool> time_alone(std::optional<bool> known) const {
    for (std::size_t i = 0; i < dates_.size(); ++i) {
      if (!known) known = !dates_[i].has_date;
      if (dates_[i].has_date == *known)
        refuse(rows_[i],
               *known ? "not a time of day alone. Correct the cell" : "with no day. Correct the cell");
    }
    return known;
  }

  /// Empty if none is needed.
  std::optional<DateOrder> order() const {
    const auto first = std::ranges::find_if(dates_, depends_on_order);
    if (first == dates_.end()) return field_.dates.order;
    if (const auto stated = field_.dates.order) {
      if (!fits(*stated)) refuse_misfit(*stated);
      return stated;
    }
    if (const auto usual = field_.dates.trained_order; usual && fits(*usual)) return usual;
    std::vector<DateOrder> orders;
    for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy}) {
      if (fits(order) && !(first->dotted && !orders.empty())) orders.push_back(order);
    }
    if (orders.empty())
      refuse_misfit(misfit(DateOrder::dmy) >= misfit(DateOrder::mdy) ? DateOrder::dmy : DateOrder::mdy);
    // Nearly every 25/03/21 could start with its year, and few do. Those would seem to span decades.
    if (fits(DateOrder::ymd) && span(orders.front()) > std::max(3650.0, 3 * span(DateOrder::ymd)))
      orders.push_back(DateOrder::ymd);
    refuse_if_different(orders.front(), orders.back());
    return orders.front();
  }

  Cells days(DateOrder order) const {
    Cells days;
    std::vector<double> by_level(cells_.levels().size());
    std::size_t next = 0;
    for (Index row = 0; row < cells_.rows(); ++row) {
      const Index level = cells_.level(row);
      double value = level >= 0 ? by_level[level] : kMissingNumber;
      if (next < rows_.size() && rows_[next] == row) value = days_in(dates_[next++], order);
      if (level >= 0) by_level[level] = value;
      days.add(value);
    }
    return days;
  }

 private:
  /// The place of the first spelling that is no date in this order.
  std::size_t misfit(DateOrder order) const {
    const auto fails = [&](const SpelledDate& date) { return std::isnan(days_in(date, order)); };
    return std::ranges::find_if(dates_, fails) - dates_.begin();
  }
  bool fits(DateOrder order) const { return misfit(order) == dates_.size(); }

  double span(DateOrder order) const {
    const auto [least, most] =
        std::ranges::minmax(dates_, {}, [&](const SpelledDate& date) { return days_in(date, order); });
    return days_in(most, order) - days_in(least, order);
  }

  [[noreturn]] void refuse(Index row, const std::string& reason) const {
    throw InputError(
        fmt::format("{}: column {} holds dates or times, but this cell is {}, {}{}", table_.where(row),
                    in_quotes(field_.name), in_quotes(cells_.text(row)), reason,
                    table_.later || field_.times
                        ? ""
                        : ", add it to data.missing, or list the column in data.categorical or data.ignore"));
  }

  [[noreturn]] void refuse_misfit(DateOrder order) const {
    refuse(rows_[misfit(order)],
           fmt::format(
               "which is no date with the {}, as the column is read. Set data.date_order, correct the cell",
               order_words(order)));
  }

  void refuse_if_different(DateOrder one, DateOrder other) const {
    const Column shown{.date = DateInputs{}};
    for (std::size_t i = 0; i < dates_.size(); ++i) {
      if (days_in(dates_[i], one) == days_in(dates_[i], other)) continue;
      throw InputError(
          fmt::format("{}: in column {}, {} could be {} ({}) or {} ({}), and no other cell tells. Set "
                      "data.date_order to dmy, "
                      "mdy or ymd, or write the dates as year-month-day",
                      table_.where(rows_[i]), in_quotes(field_.name), in_quotes(cells_.text(rows_[i])),
                      date_text(shown, std::floor(days_in(dates_[i], one))), order_words(one),
                      date_text(shown, std::floor(days_in(dates_[i], other))), order_words(other)));
    }
  }

  const Table& table_;
  const Field& field_;
  const Cells& cells_;
  std::vector<SpelledDate> dates_;
  std::vector<Index> rows_;  // where each first occurs
};

/// A cycle needs steps of half its period at most, and rows that go round it: twice, or for a year, whose
/// seasons are worth a guess, most of the way.
std::vector<Cycle> cycles_shown(std::span<const double> sorted_days, bool time_alone) {
  double step = HUGE_VAL;
  for (std::size_t i = 1; i < sorted_days.size(); ++i) {
    if (sorted_days[i] > sorted_days[i - 1]) step = std::min(step, sorted_days[i] - sorted_days[i - 1]);
  }
  // Without the ends, where a stand-in such as 9999-12-31 would lie.
  const std::size_t end = sorted_days.size() / 100;
  const double span = sorted_days[sorted_days.size() - 1 - end] - sorted_days[end];
  std::vector<Cycle> cycles;
  if (span >= 300 && step <= 185) cycles.push_back(Cycle::year);
  if (span >= 13 && step <= 3.5) cycles.push_back(Cycle::week);
  if ((span >= 1.5 || time_alone) && step <= 0.5) cycles.push_back(Cycle::day);
  return cycles;
}

}  // namespace

bool holds_dates(const Cells& cells) {
  const std::vector<Level>& levels = cells.levels();
  const auto is_sure = [](const Level& level) {
    const std::optional<SpelledDate> date = parse_date(level.text);
    return date && !date->doubtful;
  };
  const auto sample = std::span(levels).first(std::min<std::size_t>(levels.size(), 100));
  if (2 * std::ranges::count_if(sample, is_sure) > std::ssize(sample)) return true;
  return cells.first_word() != nullptr &&
         std::ranges::all_of(levels, [](const Level& level) { return parse_date(level.text).has_value(); });
}

Cells days_of(const Table& table, Field& field) {
  const DateColumn column(table, field);
  field.dates.time_alone = column.time_alone(field.dates.time_alone);
  field.dates.order = column.order();
  return column.days(field.dates.order.value_or(DateOrder::dmy));
}

void turn_into_days(Table& table, Field& field) {
  if (field.dates.in_days) return;
  table.cells[field.slot] = days_of(table, field);
  field.dates.in_days = true;
}

Column date_column(const Table& table, const Field& field) {
  const Cells& cells = table.cells[field.slot];
  std::vector<double> days;
  for (Index row = 0; row < cells.rows(); ++row) {
    if (!cells.missing(row)) days.push_back(cells.number(row));
  }
  std::ranges::sort(days);
  using Parts = DateInputs::Parts;
  const bool time_alone = field.dates.time_alone == true;
  const Parts parts = time_alone                   ? Parts::time
                      : cells.only_whole_numbers() ? Parts::date
                                                   : Parts::date_and_time;
  return {.name = field.name,
          .origin = std::floor(days[days.size() / 100]),
          .date = DateInputs{parts, cycles_shown(days, time_alone), field.dates.order}};
}

std::string describe_dates(const Column& column) {
  std::string text = in_quotes(column.name) + " (trend";
  for (const Cycle cycle : column.date.value_or(DateInputs()).cycles)
    text += fmt::format(", {}", kCycleNames[static_cast<std::size_t>(cycle)]);
  const std::optional<DateOrder> order = column.date ? column.date->order : std::nullopt;
  return text + (order ? fmt::format("; {})", order_words(*order)) : ")");
}

}  // namespace ilsvm
