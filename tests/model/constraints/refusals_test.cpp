#include "ilsvm/finite_posterior.hpp"
#include "model/constraints/cases.hpp"
#include "model/fit.hpp"
#include "model/learners.hpp"
#include "support/catch.hpp"

namespace ilsvm {

TEST_CASE("A malformed constraint is refused by name") {
  const auto [parts, message] = GENERATE(table<std::string, std::string>({
      {"at_most: 1", "needs `of`"},
      {"of: shares, at_most: 1", "unknown statistic 'shares'"},
      {"of: share, class: 1", "needs a bound"},
      {"of: share, class: 7, at_most: 0.5", "no class '7'"},
      {"of: share, equals: 0.3", "needs a `class`"},
      {"of: share, class: 1, at_most: 30", "write 30 % as 0.3"},
      {"of: share, equals: {0: 0.5, 1: 0.3, 2: 0.1}", "add up to 0.9"},
      {"of: share, by: side, equals: {1: {0: 0.8, 1: 0.4}}", "in group '1' add up to 1.2"},
      {"of: share, by: side, equals: {north: {0: 0.8}}", "none of the groups"},
      {"of: share, class: 1, by: colour, gap_at_most: 0.1", "no column 'colour'"},
      {"of: share, class: 1, gap_at_most: 0.1", "needs `by`"},
      {"of: share, class: 1, by: side, where: {side: 1}, gap_at_most: 0.1", "two groups"},
      {"of: share, class: 1, where: {side: {at_least: 2}}, at_most: 0.1", "matches no training row"},
      {"of: share, class: 1, where: {target: 9}, at_most: 0.1", "no training row has '9'"},
      {"of: share, class: 1, rows: unlabeled, at_most: 0.1", "no training row is unlabelled"},
      {"of: share, class: 1, at_most: 0.1, C: 3", "need a loss"},
      {"of: share, class: 1, at_most: 0.1, loss: squared", "two-sided"},
      {"of: slope, class: 1, at_most: 0", "needs an `input`"},
      {"of: slope, class: 1, input: 99, at_most: 0", "no input '99'"},
      {"of: agreement, class: 1, pairs: [[1, 2]], at_least: 0.9", "takes no `class`"},
      {"of: agreement, at_least: 0.9", "needs `pairs`"},
      {"of: agreement, pairs: [[1, 999]], at_least: 0.9", "not among the 60"},
  }));
  CAPTURE(parts);
  CHECK_THROWS_WITH(
      fit(test::with_sides(test::blobs(60, 3, 3, 2)), test::constrained({}, "{mine: {" + parts + "}}")),
      ContainsSubstring("constraint 'mine'") && ContainsSubstring(message));
}

TEST_CASE("Contradictory constraints are named, and the others are not") {
  const std::string pair = GENERATE(
      "a: {of: share, class: 0, at_least: 0.6}, b: {of: share, class: 1, at_least: 0.6}",
      "a: {of: share, class: 0, by: side, at_most: 0.2}, b: {of: share, class: 0, at_least: 0.25}",
      "a: {of: share, class: 0, by: side, gap_at_most: 0.1}, b: {of: share, class: 0, by: side, equals: {0: "
      "0.2, 1: 0.5}}",
      "a: {of: share, class: 0, where: {side: 1}, at_least: 0.9}, b: {of: share, class: 0, at_most: 0.2}",
      "a: {of: score, class: 0, by: side, at_most: 1}, b: {of: score, class: 0, equals: 1.1}",
      "a: {of: features, at_most: 2}, b: {of: features, at_least: 3}",
      "a: {of: slope, class: 0, input: 1, at_most: 0}, b: {of: slope, class: 0, input: 1, at_least: 0.1}");
  CAPTURE(pair);
  const Options options =
      test::constrained({}, "{other: {of: share, class: 2, at_least: 0.01}, " + pair + "}");
  const Dataset data = test::with_sides(test::blobs(200, 3, 3, 2));
  CHECK_THROWS_AS(fit(data, options), InfeasibleError);
  CHECK_THROWS_WITH(fit(data, options), ContainsSubstring("constraint 'a' and constraint 'b' together"));
  Options softened = options;
  softened.constraints[2].loss = "hinge";
  softened.model.members = 1;
  CHECK(fit(data, softened).summary.constraints[1].train.met);
}

TEST_CASE("Two classes have opposite scores, so both cannot be high") {
  const std::string of = GENERATE("of: score", "of: slope, input: 1");
  CHECK_THROWS_WITH(
      fit(test::blobs(60, 3, 2, 2), test::constrained({}, "{a: {" + of + ", class: 0, at_least: 0.5}, b: {" +
                                                              of + ", class: 1, at_least: 0.5}}")),
      ContainsSubstring("contradictory"));
}

TEST_CASE("A bound on the share of one of two classes must say which") {
  CHECK_THROWS_WITH(fit(test::blobs(60, 3, 2, 2), test::constrained({}, "{a: {of: share, at_most: 0.9}}")),
                    ContainsSubstring("needs a `class`"));
}

TEST_CASE("A fold may lack a constraint's rows, which all the training rows may not") {
  const Options options = GENERATE(from_range(test::every_learner()));
  const Dataset data = test::with_sides(test::blobs(60, 3, 2, 2));
  const Options absent =
      test::constrained(options, "{a: {of: score, class: 1, by: side, where: {side: 2}, gap_at_most: 0}}");
  CHECK_THROWS_AS(fit(data, absent), InputError);
  CHECK(fit_fold(data, absent, {}).summary.constraints[0].train.rows == 0);
}

TEST_CASE("An exact method refuses a statistic that it cannot take, by name") {
  const auto [type, parts, message] = GENERATE(table<ModelType, std::string, std::string>({
      {ModelType::svm, "of: share, class: 1", "model.type svm cannot take `of: share`"},
      {ModelType::svm, "of: features", "no latent features"},
      {ModelType::ilsvm, "of: slope, class: 1, input: 1", "mean-field cannot take `of: slope`"},
      {ModelType::mt_ilsvm, "of: agreement, pairs: [[1, 2]]", "multi-task model cannot take `of: agreement`"},
  }));
  const Options options{.model = {.type = type}, .inference = {.method = Method::mean_field}};
  CHECK_THROWS_WITH(
      fit(test::blobs(60, 3, 3, 2), test::constrained(options, "{a: {at_most: 0.5, " + parts + "}}")),
      ContainsSubstring(message));
}

TEST_CASE("A hard constraint that the inputs cannot meet is never passed over") {
  // Every row has a twin on the other side.
  const Dataset half = test::blobs(100, 3, 2, 2);
  std::vector<Index> twice(200);
  for (Index row = 0; row < 200; ++row) twice[row] = row / 2;
  Dataset data = half.select(twice);
  data.targets.side.push_back({"side"});
  for (Index row = 0; row < 200; ++row) data.targets.side[0].values.push_back(static_cast<double>(row % 2));
  const std::string apart = "{apart: {of: score, class: 1, by: side, equals: {0: -1, 1: 1}}}";
  CHECK_THROWS_WITH(fit(data, test::constrained({.model = {.type = ModelType::svm}}, apart)),
                    ContainsSubstring("no classifier") && ContainsSubstring("'apart'"));
  const std::vector<std::string> warnings = test::warnings_of(data, test::constrained({}, apart));
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], ContainsSubstring("the hard constraint 'apart' is not met"));
}

}  // namespace ilsvm
