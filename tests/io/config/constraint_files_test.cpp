#include "ilsvm/constraint_files.hpp"

#include "ilsvm/config.hpp"
#include "io/formats/data_files.hpp"
#include "io/store/json.hpp"
#include "options/key.hpp"
#include "options/limit_value.hpp"

namespace ilsvm::test {
namespace {

struct ConstraintFiles : Scratch {
  std::string limits(std::string_view text,
                     ConstraintOptions constraint = {.of = "share", .by = "district"}) const {
    constraint.equals.file = write("shares.csv", text);
    Options options{.constraints = {constraint}};
    read_constraint_files(options);
    options.constraints[0].equals.file.clear();
    return to_value(options.constraints[0].equals).summary();
  }

  std::vector<std::array<Index, 2>> pairs(std::string_view text) const {
    Options options{.constraints = {{.name = "twins", .pairs_file = write("pairs.csv", text)}}};
    read_constraint_files(options, 9);
    return options.constraints[0].pairs;
  }
};

}  // namespace

TEST_CASE_METHOD(ConstraintFiles, "a file of shares is read as data is") {
  const std::string expected = "{NA: {low: 0.75, high: 0.25}, south: {high: 0.5}}";
  CHECK(limits("district,low,high\nNA,0.75,0.25\nsouth,,0.5\n") == expected);
  CHECK(limits("\xEF\xBB\xBF"
               "Census of 2020\r\n\r\nlow;DISTRICT;high\r\n0,75;NA;0,25\r\n;;\r\n;south;0,5\r\n") ==
        expected);
  CHECK(limits(",district,low,high\n0,NA,0.75,0.25\n1,south,NA,0.5\n") == expected);
  CHECK(limits("district,0,1\n7,0.75,0.25\n") == "{7: {0: 0.75, 1: 0.25}}");
  CHECK(limits("low,high\n0.75,0.25\n", {.of = "share"}) == "{low: 0.75, high: 0.25}");
}

TEST_CASE_METHOD(ConstraintFiles, "one column of values needs no class in its name") {
  const ConstraintOptions high{.of = "share", .output = "high", .by = "district"};
  CHECK(limits("district,rate\na,0.25\n", high) == "{a: 0.25}");
  CHECK(limits("district,low,High\na,0.75,0.25\n", high) == "{a: 0.25}");
  CHECK(limits("district,mean\na,12.5\n", {.of = "score", .by = "district"}) == "{a: 12.5}");
  CHECK(limits("district,high\na,0.25\n") == "{a: {high: 0.25}}");
}

TEST_CASE_METHOD(ConstraintFiles, "a bad file of shares is refused at its line") {
  CHECK_REFUSED(limits("district,a,b\nnorth,1,0\nNorth,0,1\n"),
                "shares.csv:3: the group 'North' is repeated");
  CHECK_REFUSED(limits("district,a,b\nnorth,1,0\nsouth,half,1\n"),
                "shares.csv:3: column 'a' needs a plain number");
  CHECK_REFUSED(limits("district,a,b\n,1,0\n"), "shares.csv:2: this row names no group");
  CHECK_REFUSED(limits("region,a,b\nnorth,1,0\n"), "has no column 'district'");
  CHECK_REFUSED(limits("a,b\n1,0\n0,1\n", {.of = "share"}), "shares.csv:3: a second row needs `by`");
}

TEST_CASE_METHOD(ConstraintFiles, "pairs count rows from 1, with or without a header") {
  const std::vector<std::array<Index, 2>> expected{{0, 1}, {8, 2}};
  CHECK(pairs("1,2\n9,3\n") == expected);
  CHECK(pairs("first\tsecond\n1\t2\n\n9\t3\n") == expected);
  CHECK_REFUSED(pairs("1,2\n10,3\n"), "pairs.csv:2: '10' is no row number from 1 to 9 (constraint 'twins')");
  CHECK_REFUSED(pairs("a,b\n0,1\n"), "pairs.csv:2: '0' is no row number");
  CHECK_REFUSED(pairs("1,2,3\n"), "pairs.csv:1: a pair is two row numbers");
}

TEST_CASE_METHOD(ConstraintFiles, "very many inline shares are stored and read back") {
  Config config;
  config.options.constraints = {{.name = "many", .of = "share", .by = "g"}};
  for (int group = 0; group < 20'000; ++group)
    config.options.constraints[0].equals.entries.push_back({{std::to_string(group), "a"}, 1.0 / (group + 1)});
  check_options(config.options);
  Options stored;
  set_stored_keys(option_keys(stored), parse_json(to_json(config.to_value()), "model"));
  CHECK((stored.constraints == config.options.constraints));
  CHECK((read_config(write("config.yaml", to_yaml(config))).options.constraints == stored.constraints));
}

}  // namespace ilsvm::test
