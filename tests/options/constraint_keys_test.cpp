#include <cmath>

#include "ilsvm/config.hpp"
#include "options/config_keys.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm {
namespace {

Config constrained_by(std::initializer_list<std::string> assignments) {
  Config config;
  for (const std::string& assignment : assignments) config.set(std::vector{parse_setting(assignment)});
  return config;
}

std::string constraints_after(std::initializer_list<std::string> assignments) {
  return constrained_by(assignments).get("constraints").summary();
}

const std::string kParity = "constraints.parity={of: share, class: high, by: sex, gap_at_most: 0.02}";

}  // namespace

TEST_CASE("each part of a constraint sets its member") {
  const Config config = constrained_by(
      {"constraints={all: {of: share, class: 1, input: x, rows: Unlabelled, by: g, pairs: [[1, 3]], equals: "
       "0.5,"
       "at_least: {low: 0.7, file: 0.3}, at_most: {north: {low: -1}}, gap_at_most: 0, loss: hinge, C: 2,"
       "epsilon: 0.1, where: {a: n, b: [1, 2], Sepal.Length: {at_least: 0, at_most: 4}}}}"});
  ConstraintOptions expected{.name = "all",
                             .of = "share",
                             .output = "1",
                             .input = "x",
                             .rows = ConstrainedRows::unlabeled,
                             .where = {{"a", {"n"}}, {"b", {"1", "2"}}, {"Sepal.Length", {}, 0, 4}},
                             .by = "g",
                             .pairs = {{0, 2}},
                             .equals = 0.5,
                             .gap_at_most = 0,
                             .loss = "hinge",
                             .C = 2,
                             .epsilon = 0.1};
  expected.at_least.entries = {{{"low"}, 0.7}, {{"file"}, 0.3}};
  expected.at_most.entries = {{{"north", "low"}, -1}};
  CHECK(config.options.constraints == std::vector{expected});

  const test::Scratch here;
  CHECK(read_config(here.write("config.yaml", to_yaml(config))).options.constraints == std::vector{expected});
  Config stored;
  set_stored_keys(config_keys(stored), config.to_value());
  CHECK(stored.options.constraints == std::vector{expected});
  CHECK_THAT(to_yaml(Config()), !ContainsSubstring("constraints"));
}

TEST_CASE("setting a part keeps the others, and null removes") {
  CHECK(
      constraints_after({kParity, "constraints.parity.gap_at_most=0.05", "constraints.parity={by: null}"}) ==
      "{parity: {of: share, class: high, gap_at_most: 0.05}}");
  CHECK(constraints_after({"constraints.y.where={age: {at_least: 18}, sex: f}",
                           "constraints.y.where.age.at_most=25", "constraints.y.where.sex=null"}) ==
        "{y: {where: {age: {at_least: 18, at_most: 25}}}}");
  CHECK(constraints_after({"constraints.y.equals={a: 1}", "constraints.y.equals={b: 1}"}) ==
        "{y: {equals: {b: 1}}}");
  CHECK(constraints_after({kParity, "constraints={b: {of: features}}", "constraints.parity=null"}) ==
        "{b: {of: features}}");
  CHECK(constraints_after({kParity, "constraints=null", "constraints.other.C=null"}) == "null");
  CHECK(constrained_by({kParity}).get("constraints.parity.by").text() == "sex");
  CHECK(constrained_by({kParity}).get("constraints.other.where.age").is_null());
  CHECK(constrained_by({"constraints.d.equals.file=s.csv"}).options.constraints[0].equals.file ==
        std::filesystem::absolute("s.csv"));
}

TEST_CASE("a grid varies a part or a whole constraint") {
  const Config config = constrained_by(
      {kParity, "sweep.grid={constraints: {parity: {gap_at_most: {from: 0.01, to: 1, count: 3}}}}",
       "select.grid={constraints.parity: [null, {by: race}, {gap_at_most: null, at_most: 1}]}"});
  CHECK(Value::list(config.sweep.grid.axes.at(0).values).summary() == "[0.01, 0.1, 1]");
  const auto cell = [&](Index number) {
    Config chosen = config;
    chosen.set(config.select.grid.settings(number));
    return chosen.get("constraints.parity").summary();
  };
  CHECK(cell(0) == "null");
  CHECK(cell(1) == "{of: share, class: high, by: race, gap_at_most: 0.02}");
  CHECK(cell(2) == "{of: share, class: high, by: sex, at_most: 1}");
}

TEST_CASE("a wrong part of a constraint is refused at its line") {
  const test::Scratch here;
  const auto refusal = [&](const std::string& part) {
    return INPUT_ERROR(read_config(here.write("c.yaml", "constraints:\n  p:\n    of: share\n    " + part)));
  };
  CHECK_THAT(
      refusal("gap_atmost: 1"),
      ContainsSubstring("c.yaml:4: the constraint 'p' has no part 'gap_atmost'; did you mean 'gap_at_most'"));
  CHECK_THAT(refusal("where: {age: {atmost: 1}}"), ContainsSubstring("c.yaml:4: unknown key 'atmost'"));
  CHECK_THAT(refusal("where: {age: []}"), ContainsSubstring("lists no values"));
  CHECK_THAT(refusal("where: north"), ContainsSubstring("constraints.p.where takes a map"));
  CHECK_THAT(refusal("equals: shares.csv"), ContainsSubstring("{file: PATH}"));
  CHECK_THAT(refusal("equals: {a: {b: half}}"), ContainsSubstring("'a, b' needs a number"));
  CHECK_THAT(refusal("pairs: [[0, 1]]"), ContainsSubstring("row numbers from 1"));
  CHECK_THAT(refusal("gap_at_most: -1"), ContainsSubstring("constraints.p.gap_at_most takes a number >= 0"));
  CHECK_THAT(refusal("rows: unlabled"), ContainsSubstring("did you mean 'unlabeled'"));
}

TEST_CASE("constraints that are made in code are checked, and lose nothing to their key") {
  Options options;
  options.constraints = {{.name = "a", .of = "share", .where = {{"x", {"1", "2"}, 0}}}};
  ConstraintOptions& one = options.constraints[0];
  one.equals.entries = {{{}, 0.1}, {{"north"}, 0.2}, {{"north", "low"}, 0.3}};
  one.at_most = 0.5;
  one.at_most.file = "/read/earlier.csv";
  Options copy = options;
  for (const Key& key : option_keys(copy)) key.set(key.get());
  CHECK(copy.constraints == options.constraints);

  one.equals = std::nan("");
  CHECK_THAT(INPUT_ERROR(check_options(options)), ContainsSubstring("constraints.a.equals"));
  one.equals = 1;
  options.constraints.push_back(options.constraints[0]);
  CHECK_THAT(INPUT_ERROR(check_options(options)), ContainsSubstring("has 'a' twice"));
}

}  // namespace ilsvm
