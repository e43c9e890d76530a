#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "data/input_names.hpp"
#include "io/formats/data_files.hpp"
#include "io/formats/table/date_spelling.hpp"
#include "io/store/schema_value.hpp"

namespace ilsvm::test {
namespace {

constexpr double kFourthOfMarch = 18690;  // in 2021

/// A column `day` of moments that lie some hours apart from the start of 2021, beside a target.
std::string dated_csv(const std::string& form, int rows, int hours) {
  constexpr std::array kMonths{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                               "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  std::string text = "day,y\n";
  for (int row = 0; row < rows; ++row) {
    const std::chrono::year_month_day date(
        std::chrono::sys_days(std::chrono::days(18628 + row * hours / 24)));
    const int year = static_cast<int>(date.year());
    const auto month = static_cast<unsigned>(date.month());
    const int hour = row * hours % 24;
    text += fmt::format(fmt::runtime("\"" + form + "\",{y}\n"), fmt::arg("Y", year),
                        fmt::arg("yy", year % 100), fmt::arg("m", month), fmt::arg("b", kMonths[month - 1]),
                        fmt::arg("d", static_cast<unsigned>(date.day())), fmt::arg("H", hour),
                        fmt::arg("I", (hour + 11) % 12 + 1), fmt::arg("p", hour < 12 ? "AM" : "PM"),
                        fmt::arg("y", row % 2));
  }
  return text;
}

const std::string kIsoMoment = "{Y}-{m:02}-{d:02}T{H:02}:00:00";

std::string first_date(const LoadedData& data) {
  return date_text(data.train.schema.columns[0], data.train.rows.row(0).values[0]);
}

}  // namespace

TEST_CASE("the spellings of a day and of a moment agree") {
  for (const char* text :
       {"2021-03-04", "2021/3/4", "2021.03.04", "20210304", "4 Mar 2021", "04-MAR-21", "04Mar2021",
        "March 4th, 2021", "Thursday, 4 March 2021", "4. Mar. 2021", "2021-Mar-04", "2021-03-04 12:00 am",
        "2021-03-03T24:00", "2021-03-03 19:00:00-05:00"}) {
    CAPTURE(text);
    REQUIRE(parse_date(text));
    CHECK(parse_date(text)->days == std::array{kFourthOfMarch, kFourthOfMarch, kFourthOfMarch});
  }
  for (const char* text :
       {"2021-03-04T18:00:00.000Z", "2021-03-04 6 pm", "20210304T180000", "2021-03-04 23:30+0530",
        "Thu, 04 Mar 2021 18:00:00 GMT", "Thu Mar  4 13:00:00 EST 2021", "4/3/21, 6:00 p.m.",
        "04.03.2021 19:00 UTC+1", "Mar 4, 2021 at 6:00\u202FPM"}) {
    CAPTURE(text);
    REQUIRE(parse_date(text));
    CHECK(parse_date(text)->days[0] == kFourthOfMarch + 0.75);
  }
  CHECK(parse_date("12:00:43.2 PM")->days[0] == Approx(0.5005));
  CHECK(parse_date("4 Mar 55")->days[0] < 0);
  for (const char* text :
       {"2021-02-29", "13/13/2021", "2021-03-04 25:00", "13:00 pm", "16:9", "May", "Mon", "1.5", "1-5",
        "1.2.3", "10.0.0.1", "555-12-1234", "1 2 2021", "2021-03-04 soon", ""}) {
    CAPTURE(text);
    CHECK_FALSE(parse_date(text));
  }
}

TEST_CASE_METHOD(DataFiles,
                 "every spelling of a column of dates gives the same inputs, also in a later file") {
  const std::string form =
      GENERATE("{d}/{m}/{Y} {H}:00", "{m}/{d}/{yy} {I}:00 {p}", "{d:02}.{m:02}.{yy} {H:02}:00",
               "{b} {d}, {Y} {I} {p}", "{Y}-{m:02}-{d:02} {H:02}:00:00+00:00");
  CAPTURE(form);
  const LoadedData iso = csv(dated_csv(kIsoMoment, 1000, 11));
  const std::string expected = shown(iso.train.rows);
  CHECK(iso.train.rows.cols() == 7);
  CHECK(shown(csv(dated_csv(form, 1000, 11)).train.rows) == expected);
  CHECK(stream("later.csv", dated_csv(form, 1000, 11), iso).rows == expected);
}

TEST_CASE_METHOD(DataFiles, "the span and the steps of the training dates decide their cycles") {
  const auto names = [&](const std::string& form, int rows, int hours) {
    Names sines = input_names(csv(dated_csv(form, rows, hours)).train.schema);
    std::erase_if(sines, [](const std::string& name) { return name.ends_with("cosine)"); });
    return sines;
  };
  CHECK(names(kIsoMoment, 10, 1) == Names{"day"});
  CHECK(names(kIsoMoment, 100, 1) == Names{"day", "day (day sine)"});
  CHECK(names(kIsoMoment, 100, 24) == Names{"day", "day (week sine)"});
  CHECK(names(kIsoMoment, 100, 7 * 24) == Names{"day", "day (year sine)"});
  CHECK(names(kIsoMoment, 20, 365 * 24) == Names{"day"});
  CHECK(names("{I}:30 {p}", 100, 5) == Names{"day", "day (day sine)"});

  const LoadedData year = csv(dated_csv(kIsoMoment, 365, 24));
  CHECK(year.train.schema.inputs == 5);
  CHECK(to_schema(to_value(year.train.schema)) == year.train.schema);
  CHECK(std::ranges::equal(year.train.rows.row(3).values.last(2),
                           year.train.rows.row(3 + 7 * 40).values.last(2)));
  const DataOptions timed{.time = "day", .sampling = {.holdout = 0.5}};
  CHECK(sample_run(csv(dated_csv(kIsoMoment, 365, 24), timed), timed, 0).train.schema.inputs == 3);
}

TEST_CASE_METHOD(DataFiles,
                 "the order of day and month comes from the column, the key or the training file") {
  const std::string open = "day,y\n01/02/2021,p\n03/04/2021,q\n";
  CHECK_REFUSED(csv(open), ":2: in column 'day', '01/02/2021' could be 2021-02-01 (day first) or 2021-01-02");
  CHECK(first_date(csv(open, {.date_order = DateOrder::mdy})) == "2021-01-02");
  CHECK(first_date(csv("day,y\n01.02.2021,p\n03.04.2021,q\n")) == "2021-02-01");
  CHECK_REFUSED(csv(open + "13/01/2021,p\n01/13/2021,q\n"), ":5: column 'day' holds dates");
  CHECK_REFUSED(csv(dated_csv("{yy}/{m:02}/{d:02}", 100, 24)), "(year first)");
  CHECK(first_date(csv(dated_csv("{yy}/{m:02}/{d:02}", 100, 24), {.date_order = DateOrder::ymd})) ==
        "2021-01-01");

  const LoadedData month_first = csv(open + "01/13/2021,p\n");
  CHECK(stream("new.csv", "day\n01/03/2021\n", month_first).rows == "1");
  CHECK(stream("new.csv", "day\n03/01/2021\n13/01/2021\n", month_first).rows == "1|11");
  const LoadedData iso = csv("day,y\n2021-01-02,p\n2021-01-03,q\n");
  CHECK_REFUSED(stream("new.csv", "day\n01/03/2021\n", iso), "data.date_order");
  CHECK(stream("new.csv", "day\n01/03/2021\n", iso, false, {.date_order = DateOrder::dmy}).rows == "58");
}

TEST_CASE_METHOD(DataFiles, "odd cells among dates are named, and look-alikes stay categories") {
  const std::string dates = "day,y\n2021-01-02,p\n2021-01-03,q\n2021-01-05,q\n";
  CHECK(shown(csv(dates + "NA,p\n").train.rows) == "0|1|3|nan");
  CHECK_REFUSED(csv(dates + "2021-02-30,p\n"),
                ":5: column 'day' holds dates or times, but this cell is '2021-02-30'");
  CHECK_REFUSED(stream("new.csv", "day\n10:30\n", csv(dates)), "new.csv:2");
  CHECK_REFUSED(stream("new.csv", "day\n44200\n", csv(dates)), "no date or time");
  CHECK_FALSE(csv(dates, {.categorical = {"day"}}).train.schema.columns[0].date);
  const LoadedData codes = csv("season,version,y\n2011-12,1.2.10,p\n2012-13,1.2.9,q\n2011-12,1.2.10,q\n");
  CHECK(input_names(codes.train.schema) ==
        Names{"season=2011-12", "season=2012-13", "version=1.2.10", "version=1.2.9"});
}

TEST_CASE_METHOD(DataFiles, "an ARFF date follows its pattern") {
  const auto read = [&](const std::string& pattern, const std::string& value) {
    return first_date(
        load("data.arff",
             fmt::format("@attribute day date {}\n@attribute y {{p}}\n@data\n'{}',p\n", pattern, value)));
  };
  CHECK(read("", "2021-03-04T10:30:00") == "2021-03-04 10:30");
  CHECK(read("MM/dd/yy", "03/04/55") == "1955-03-04");
  CHECK(read("'ddMMyyyy HH'", "04032021 10") == "2021-03-04 10:00");
  CHECK(read("HH:mm", "10:30") == "10:30");
  CHECK_REFUSED(read("yyyy-MM-dd", "2021-02-30"), "data.arff:4");
}

}  // namespace ilsvm::test
