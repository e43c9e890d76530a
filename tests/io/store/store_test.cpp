#include <cmath>

#include "io/store/csv_writer.hpp"
#include "io/store/files.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm {

TEST_CASE("CSV cells keep their text, and are never formulas") {
  const auto [text, cell] =
      GENERATE(table<std::string, std::string>({{"oak", "oak"},
                                                {"-1", "-1"},
                                                {"+1", "+1"},
                                                {"-", "-"},
                                                {"<=50K", "<=50K"},
                                                {"=1+1", "'=1+1"},
                                                {"-1+1", "'-1+1"},
                                                {" @sum", "' @sum"},
                                                {"a;=1", "\"a;=1\""},
                                                {"say \"so\"\n", "\"say \"\"so\"\"\n\""}}));
  CHECK(CsvWriter().text(text).take() == cell);
}

TEST_CASE("CSV numbers are exact and finite, and no row is an empty line") {
  CsvWriter csv;
  csv.number(0.1).number(0.1F).number(100000.0).number(-1e-20).number(std::nan("")).end_row();
  csv.text("").end_row();
  CHECK(csv.take() == "0.1,0.1,100000,-1e-20,\n\"\"\n");
}

TEST_CASE("JSON keeps order, types and digits") {
  const Value value =
      Value::map({{"z", 1.0 / 3}, {"a", Value::list({"1", 1, true, Value(), "[\"\\"})}, {"m", Value::map()}});
  const Value again = parse_json(to_json(value), "f.json");
  CHECK(again == value);
  CHECK(again.at("a").items().at(0).kind() == Value::Kind::text);
  CHECK(again.at("a").items().at(1).kind() == Value::Kind::plain);
  CHECK_THAT(INPUT_ERROR(parse_json("{", "f.json")), ContainsSubstring("f.json"));
  CHECK_THAT(INPUT_ERROR(parse_json(std::string(100'000, '['), "f.json")),
             ContainsSubstring("nested too deeply"));
}

TEST_CASE("a failed write leaves nothing behind") {
  const test::Scratch here;
  here.write("folder/file", "old");
  CHECK_THAT(INPUT_ERROR(write_file(here / "folder", "new")), ContainsSubstring("folder"));
  CHECK(here.list() == std::vector<std::string>{"folder"});
  CHECK_THAT(INPUT_ERROR(read_file(here / "folder/file", 2)), ContainsSubstring("limit"));
}

TEST_CASE("a staged folder appears whole, and never replaces another") {
  const test::Scratch here;
  {
    StagedFolder first(here / "run");
    StagedFolder second(here / "run/");
    write_file(first.path() / "file", "first");
    write_file(second.path() / "file", "second");
    CHECK(is_staging_name(first.path()));
    CHECK_FALSE(here.has("run"));
    CHECK(first.commit());
    CHECK_FALSE(second.commit());
  }
  CHECK(here.list() == std::vector<std::string>{"run"});
  CHECK(here.read("run/file") == "first");
}

}  // namespace ilsvm
