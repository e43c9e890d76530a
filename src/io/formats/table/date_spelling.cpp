#include "io/formats/table/date_spelling.hpp"

#include <unicode/smpdtfmt.h>
#include <unicode/timezone.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <chrono>
#include <cmath>
#include <span>

#include "data/number.hpp"

namespace ilsvm {
namespace {

constexpr double kSecondsPerDay = 86400;
/// Two digits name one of the hundred years from this one, as in RFC 5280.
constexpr int kFirstShortYear = 1950;

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

/// Takes the pieces of a date from the front of a text in lower case.
class DateCursor {
 public:
  explicit DateCursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view digits() { return take_while(is_decimal_digit); }
  std::string_view word() { return take_while(is_small_letter); }
  std::string_view any_of(std::string_view marks) {
    return take_while([&](char c) { return marks.contains(c); });
  }
  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  void skip_blanks() {
    // Spreadsheets and ICU put a no-break space before am and pm.
    while (take(" ") || take("\u00A0") || take("\u202F")) {
    }
  }

 private:
  template <class Wanted>
  std::string_view take_while(const Wanted& wanted) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, wanted));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

int digits_value(std::string_view digits) { return static_cast<int>(as_number(digits).value_or(0)); }

/// The place, from 1, of the name that starts with the word, or else 0.
int place_of_name(std::string_view word, std::initializer_list<std::string_view> names) {
  const auto* found =
      std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() >= 3 && found != names.end() ? static_cast<int>(found - names.begin()) + 1 : 0;
}

int month_named(std::string_view word) {
  return place_of_name(word, {"january", "february", "march", "april", "may", "june", "july", "august",
                              "september", "october", "november", "december"});
}

bool names_weekday(std::string_view word) {
  return place_of_name(word, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) >
         0;
}

/// The seconds by which a zone is ahead of UTC: 0 if none is there, and NaN for a bad one.
double take_zone(DateCursor& cursor) {
  using Zone = std::pair<std::string_view, int>;
  constexpr std::array<Zone, 14> kZones{{{"z", 0},
                                         {"utc", 0},
                                         {"gmt", 0},
                                         {"bst", 1},
                                         {"cet", 1},
                                         {"cest", 2},
                                         {"est", -5},
                                         {"edt", -4},
                                         {"cst", -6},
                                         {"cdt", -5},
                                         {"mst", -7},
                                         {"mdt", -6},
                                         {"pst", -8},
                                         {"pdt", -7}}};
  DateCursor ahead = cursor;
  ahead.skip_blanks();
  double seconds = 0;
  if (const std::string_view name = ahead.word(); !name.empty()) {
    const auto* zone = std::ranges::find(kZones, name, &Zone::first);
    if (zone == kZones.end()) return 0;
    seconds = 3600.0 * zone->second;
    cursor = ahead;
  }
  const double sign = ahead.take("+") ? 1 : ahead.take("-") ? -1 : 0;
  if (sign == 0) return seconds;
  const std::string_view first = ahead.digits();
  const std::string_view hours = first.substr(0, 2);
  const std::string_view minutes = ahead.take(":") ? ahead.digits() : first.substr(hours.size());
  cursor = ahead;
  const bool fits = !hours.empty() && digits_value(hours) <= 14 && (minutes.empty() || minutes.size() == 2);
  return fits ? seconds + sign * (3600 * digits_value(hours) + 60 * digits_value(minutes)) : kMissingNumber;
}

/// The hours that am or pm add, if either follows.
std::optional<int> take_half_of_day(DateCursor& cursor) {
  DateCursor ahead = cursor;
  ahead.skip_blanks();
  const bool morning = ahead.take("am") || ahead.take("a.m.");
  if (!morning && !ahead.take("pm") && !ahead.take("p.m.")) return std::nullopt;
  cursor = ahead;
  return morning ? 0 : 12;
}

/// The seconds from midnight in UTC of the time that starts here, if one does; NaN for one that no clock
/// shows. After the T of ISO 8601, it needs no colons.
std::optional<double> take_time(DateCursor& cursor, bool announced) {
  DateCursor ahead = cursor;
  std::string_view hours = ahead.digits();
  std::string_view minutes;
  std::string_view seconds;
  const bool colons = ahead.take(":");
  if (colons) {
    minutes = ahead.digits();
    if (ahead.take(":")) seconds = ahead.digits();
  } else if (announced && (hours.size() == 4 || hours.size() == 6)) {
    minutes = hours.substr(2, 2);
    seconds = hours.substr(4);
    hours = hours.substr(0, 2);
  }
  double fraction = 0;
  if (DateCursor past = ahead; !seconds.empty() && past.any_of(".,").size() == 1) {
    if (const std::string_view digits = past.digits(); !digits.empty()) {
      fraction = as_number("0." + std::string(digits)).value_or(0);
      ahead = past;
    }
  }
  const std::optional<int> half = take_half_of_day(ahead);
  if (hours.empty() || !(colons || announced || half)) return std::nullopt;
  const double zone = take_zone(ahead);
  cursor = ahead;

  const auto is_sixtieths = [](std::string_view part, int most) {
    return part.empty() || (part.size() == 2 && digits_value(part) <= most);
  };
  if (hours.size() > 2 || (colons && minutes.empty()) || !is_sixtieths(minutes, 59) ||
      !is_sixtieths(seconds, 60) || (half && digits_value(hours) > 12))
    return kMissingNumber;
  const int hour = half ? digits_value(hours) % 12 + *half : digits_value(hours);
  const double clock = 3600 * hour + 60 * digits_value(minutes) + digits_value(seconds) + fraction;
  return clock <= kSecondsPerDay ? clock - zone : kMissingNumber;
}

/// The pieces of a text, before they are given their meanings.
struct DatePieces {
  boost::container::static_vector<std::string_view, 3> numbers;
  std::string marks;  ///< those after the first number and before the last
  int month = 0;      ///< if it is named
  std::optional<double> seconds;
};

std::optional<DatePieces> split_date(std::string_view text) {
  DatePieces pieces;
  DateCursor cursor(text);
  for (bool announced = false; !cursor.done();) {
    if (const auto seconds = pieces.seconds ? std::nullopt : take_time(cursor, announced)) {
      pieces.seconds = seconds;
    } else if (const std::string_view digits = cursor.digits(); !digits.empty()) {
      if (pieces.numbers.size() == 3 || digits.size() > 8) return std::nullopt;
      pieces.numbers.push_back(digits);
      std::ignore = cursor.take("st") || cursor.take("nd") || cursor.take("rd") || cursor.take("th");
    } else if (const std::string_view word = cursor.word(); pieces.month == 0 && month_named(word) > 0) {
      pieces.month = month_named(word);
    } else if (word == "t" && !pieces.numbers.empty()) {
      announced = true;
    } else if (word != "at" && word != "of" && !names_weekday(word)) {
      return std::nullopt;
    }
    const std::string_view marks = cursor.any_of("-/.,");
    if (marks.size() > 1 && marks != ".,") return std::nullopt;
    if (!pieces.seconds && !pieces.numbers.empty() && pieces.numbers.size() < 3) pieces.marks += marks;
    cursor.skip_blanks();
  }
  return pieces;
}

/// Days since the start of 1970, or NaN if the calendar has no such day.
double day_number(std::string_view year, int month, std::string_view day) {
  if ((year.size() != 2 && year.size() != 4) || day.size() > 2 || month > 12) return kMissingNumber;
  int full = digits_value(year);
  if (year.size() == 2) full = kFirstShortYear + (full + 100 - kFirstShortYear % 100) % 100;
  const std::chrono::year_month_day date{std::chrono::year(full), std::chrono::month(month),
                                         std::chrono::day(digits_value(day))};
  return date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count())
                   : kMissingNumber;
}

double day_number(std::string_view year, std::string_view month, std::string_view day) {
  return month.size() <= 2 ? day_number(year, digits_value(month), day) : kMissingNumber;
}

SpelledDate in_any_order(double days, bool doubtful = false) {
  return {.days = {days, days, days}, .doubtful = doubtful};
}

std::optional<SpelledDate> date_with_month_name(const DatePieces& pieces) {
  const auto& numbers = pieces.numbers;
  if (numbers.size() == 1 && numbers[0].size() == 4)
    return in_any_order(day_number(numbers[0], pieces.month, "1"));
  if (numbers.size() != 2) return std::nullopt;
  const std::size_t year = numbers[0].size() == 4 ? 0 : 1;
  return in_any_order(day_number(numbers[year], pieces.month, numbers[1 - year]));
}

std::optional<SpelledDate> date_in_numbers(const DatePieces& pieces) {
  const auto& numbers = pieces.numbers;
  const std::string& marks = pieces.marks;
  if (numbers.empty()) {
    return pieces.seconds ? std::optional(SpelledDate{.has_date = false, .doubtful = true}) : std::nullopt;
  }
  const std::string_view first = numbers[0];
  const bool year_first = first.size() == 4;
  if (numbers.size() == 1) {
    if (first.size() != 8) return std::nullopt;
    return in_any_order(day_number(first.substr(0, 4), first.substr(4, 2), first.substr(6)), !pieces.seconds);
  }
  if (numbers.size() == 2) {
    const std::string_view year = numbers[year_first ? 0 : 1];
    if (year.size() != 4 || (year[0] != '1' && year[0] != '2') || (marks != "-" && marks != "/"))
      return std::nullopt;
    return in_any_order(day_number(year, numbers[year_first ? 1 : 0], "1"), /*doubtful=*/true);
  }
  if (marks != "--" && marks != "//" && marks != "..") return std::nullopt;
  if (year_first)
    return in_any_order(day_number(first, numbers[1], numbers[2]), first < "1000" || first > "2999");
  const bool dotted = marks == "..";
  const bool unpadded = first.size() < 2 || numbers[1].size() < 2;
  return SpelledDate{
      .days = {day_number(numbers[2], numbers[1], first), day_number(numbers[2], first, numbers[1]),
               day_number(first, numbers[1], numbers[2])},
      .dotted = dotted,
      .doubtful = numbers[2].size() == 4 ? numbers[2] < "1000" || numbers[2] > "2999"
                                         : dotted && unpadded && !pieces.seconds};
}

}  // namespace

std::optional<SpelledDate> parse_date(std::string_view text) {
  std::array<char, 64> lower{};
  if (text.size() > lower.size()) return std::nullopt;
  std::ranges::transform(text, lower.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  const std::optional<DatePieces> pieces = split_date({lower.data(), text.size()});
  if (!pieces) return std::nullopt;
  std::optional<SpelledDate> date =
      pieces->month > 0 ? date_with_month_name(*pieces) : date_in_numbers(*pieces);
  if (!date) return std::nullopt;
  for (double& days : date->days) {
    // One division, so that every spelling of a moment is rounded alike.
    days = (days * kSecondsPerDay + pieces->seconds.value_or(0)) / kSecondsPerDay;
    if (!date->has_date) days -= std::floor(days);
  }
  return std::ranges::all_of(date->days, [](double days) { return std::isnan(days); }) ? std::nullopt : date;
}

struct DatePattern::Format {
  UErrorCode status = U_ZERO_ERROR;
  icu::SimpleDateFormat dates;

  explicit Format(const std::string& pattern)
      : dates(icu::UnicodeString::fromUTF8(pattern), icu::Locale::getUS(), status) {
    if (U_FAILURE(status)) return;
    dates.setTimeZone(*icu::TimeZone::getGMT());
    dates.setCalendarLenient(0);
    dates.set2DigitYearStart(1000 * kSecondsPerDay * day_number(std::to_string(kFirstShortYear), 1, "1"),
                             status);
  }
};

DatePattern::DatePattern(const std::string& pattern)
    : format_(pattern.contains('y') ? std::make_unique<Format>(pattern) : nullptr) {}
DatePattern::~DatePattern() = default;

std::optional<SpelledDate> DatePattern::parse(std::string_view text) const {
  if (!format_ || U_FAILURE(format_->status)) return parse_date(text);
  const auto letters = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  icu::ParsePosition end;
  const UDate milliseconds = format_->dates.parse(letters, end);
  if (end.getIndex() != letters.length()) return parse_date(text);
  return in_any_order(milliseconds / 1000 / kSecondsPerDay);
}

}  // namespace ilsvm
