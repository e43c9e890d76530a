#include <cmath>
#include <limits>

#include "ilsvm/metrics.hpp"
#include "ilsvm/model.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

const Options kLinear{.model = {.type = ModelType::svm, .C = 1}};

/// Two overlapping classes, of which the second has one row in twenty.
Dataset rare_second_class(Index seed) {
  std::vector<Index> rows;
  for (Index row = 0; row < 4000; ++row) {
    if (row % 2 == 0 || row % 40 == 1) rows.push_back(row);
  }
  return test::blobs(4000, 8, 2, 1.2, seed).select(rows);
}

double share_of_second_class(const Options& options) {
  const Matrix<double> answers =
      fit(rare_second_class(0), options).model.predict(test::blobs(2000, 8, 2, 1.2, 1).rows);
  return static_cast<double>(std::ranges::count(answers.flat(), 1)) / 2000;
}

}  // namespace

TEST_CASE("Class weights and costs favour a rare class") {
  REQUIRE(share_of_second_class(kLinear) < 0.15);
  Options options = kLinear;
  SECTION("balanced") { options.model.class_weights.balanced = true; }
  SECTION("given") { options.model.class_weights.given["1"] = 20; }
  SECTION("costs") { options.model.costs["1"]["0"] = 20; }
  CHECK(share_of_second_class(options) == Approx(0.5).margin(0.08));
}

TEST_CASE("A cross-validated threshold raises macro-F1 on new rows") {
  const Dataset unseen = rare_second_class(1);
  const auto f1_under = [&](Thresholds thresholds) {
    Options options = kLinear;
    options.model.loss = "logistic";
    options.model.thresholds = thresholds;
    return evaluate(unseen.targets, fit(rare_second_class(0), options).model.predict(unseen.rows))
        .find("f1_macro")
        .value();
  };
  CHECK(f1_under(Thresholds::f1_macro) > f1_under(Thresholds::zero) + 0.02);
}

TEST_CASE("Labels that are never likelier than not get a tuned threshold by default") {
  Dataset data = test::signs(1000, 4);
  CHECK(fit(data, kLinear).model.options().model.thresholds == Thresholds::zero);
  for (Index row = 0; row < 1000; ++row) {
    if (row % 3 != 0) std::ranges::fill(data.targets.values.row(row), 0.0);
  }
  // Answering no everywhere scores 0, yes everywhere 0.29, and the best rule 0.5.
  const Model model = fit(data, kLinear).model;
  CHECK(model.options().model.thresholds == Thresholds::f1_micro);
  CHECK(evaluate(data.targets, model.predict(data.rows)).find("f1_micro").value() > 0.29);
}

TEST_CASE("Unlabelled rows do not thin out the rows that probabilities are fitted to") {
  const Dataset few = test::blobs(100, 3, 2, 1);
  const Dataset more = test::blobs(20000, 3, 2, 1, 1);
  const Dataset both{{}, concatenate(std::vector{few.rows, more.rows}), few.targets.with_unlabelled(20000)};
  const Options options{.preprocess = {.centre = false, .scale = Scale::none},
                        .model = {.type = ModelType::svm, .C = 1, .probabilities = true}};
  const auto first = [&](const Dataset& data) {
    const Model model = fit(data, options).model;
    return model.probabilities(model.scores(few.rows))(0, 0);
  };
  CHECK(first(both) == Approx(first(few)).margin(0.005));
}

TEST_CASE("A weight for an unknown class names the known ones") {
  Options options = kLinear;
  options.model.class_weights.given["two"] = 2;
  CHECK_THROWS_WITH(fit(test::blobs(20, 2, 2, 1), options),
                    ContainsSubstring("'two', which is none of: 0, 1"));
}

TEST_CASE("Probabilities are calibrated on new rows") {
  Options options = kLinear;
  const Dataset unseen = test::blobs(6000, 5, 3, 1.5, 1);
  const Model without = fit(test::blobs(30, 5, 3, 1.5), options).model;
  CHECK_THROWS_AS(without.probabilities(without.scores(unseen.rows)), InputError);
  options.model.probabilities = true;
  const Model model = fit(test::blobs(3000, 5, 3, 1.5), options).model;
  CHECK(evaluate_probabilities(unseen.targets, model.probabilities(model.scores(unseen.rows))).front().value <
        0.04);
}

TEST_CASE("A label with one class gets a constant answer and a warning, and a missing one is no negative") {
  Dataset data = test::signs(200, 3);
  for (Index row = 0; row < 200; ++row) {
    data.targets.values(row, 1) = 0;
    if (data.targets.values(row, 2) == 0)
      data.targets.values(row, 2) = std::numeric_limits<double>::quiet_NaN();
  }
  std::string warnings;
  const Model model = fit(data, kLinear, {.warn = [&](const std::string& text) { warnings += text; }}).model;
  CHECK_THAT(warnings, ContainsSubstring("'y1', 'y2'"));
  const Matrix<double> answers = model.predict(test::signs(50, 3, 1).rows);
  for (Index row = 0; row < 50; ++row) CHECK((answers(row, 1) == 0 && answers(row, 2) == 1));
}

TEST_CASE("An infinite input at prediction is refused by its row") {
  const Model model = fit(test::blobs(40, 3, 2, 3), kLinear).model;
  Matrix<float> rows(3, 3);
  rows(1, 2) = std::numeric_limits<float>::infinity();
  CHECK_THROWS_WITH(model.predict(Rows(rows)), ContainsSubstring("row 2"));
}

}  // namespace ilsvm
