#include "explain/importance.hpp"

#include <cmath>
#include <numbers>

#include "explain/coefficients.hpp"
#include "explain/dependence.hpp"
#include "explain/planted_table.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm::test {
namespace {

using namespace explain;

double linear_truth(const Person& person) { return 1000 + 2 * person.age + (person.status == 1 ? 45 : 0); }

}  // namespace

TEST_CASE("a column's importance is the mean change that another row's value makes") {
  Dataset data = planted_table(3000, linear_truth);
  if (GENERATE(false, true)) data.rows = concatenate(std::array{Rows(SparseMatrix{.cols = 10}), data.rows});
  const Importances found = column_importances(plain_linear_model(data), Sample(data.rows, {}, 0));
  REQUIRE(found.change.size() == 5);
  // Two ages differ by a third of their range, and one of two rows is married in four pairs of nine.
  CHECK(found.change[0] == Approx(2 * 20).epsilon(0.1));
  CHECK(found.change[1] == Approx(45 * 4 / 9.0).epsilon(0.1));
  CHECK(found.error[0] == Approx(1).epsilon(0.5));
  for (const Index idle : {2, 3, 4}) CHECK(found.shares()[idle] < 0.02);
}

TEST_CASE("columns that matter only together are found, alike on any number of threads") {
  const Dataset data = quadrants(1500, 6);
  const Model model = fit(data).model;
  const auto on_threads = [&](Index threads) {
    const ThreadLimit limit(threads);
    return column_importances(model, Sample(data.rows, {}, 0));
  };
  const std::vector<double> shares = on_threads(1).shares();
  CHECK(std::min(shares[0], shares[1]) > 0.35);
  CHECK(on_threads(1).change == on_threads(3).change);
}

TEST_CASE("among more columns than can be measured alone, the telling ones lead") {
  constexpr Index kInputs = 3000;
  const Matrix<float> inputs = normal_matrix(400, kInputs, 0);
  Targets targets{Problem::regression, Matrix<double>(400, 1)};
  for (Index i = 0; i < 400; ++i) targets.values(i, 0) = 2 * inputs(i, 2900) + inputs(i, 1500);
  const Dataset data{{}, Rows(inputs), targets};
  const Importances found = column_importances(plain_linear_model(data), Sample(data.rows, {}, 0));
  CHECK(found.leading(2) == std::vector<Index>{2900, 1500});
  CHECK(std::ranges::count_if(found.error, [](double error) { return std::isnan(error); }) > kInputs / 2);
  CHECK(std::ranges::min(found.change) > 0);
}

TEST_CASE("one row shows no importance") {
  const Dataset data = planted_table(200, linear_truth);
  const Sample one(data.rows.select(std::array<Index, 1>{5}), {}, 0);
  CHECK(column_importances(plain_linear_model(data), one).shares() == std::vector<double>(5));
}

TEST_CASE("partial dependence follows a number, the levels of a category and the days of the week") {
  const auto wave = [](double day) { return 10 * std::sin(2 * std::numbers::pi * day / 7); };
  const Dataset data = planted_table(
      2000, [&](const Person& one) { return linear_truth(one) + wave(one.day) + one.day / 10; });
  const Model model = plain_linear_model(data);
  const Sample sample(data.rows, {}, 0);
  const std::vector<Variable> variables =
      read_variables(data.schema, sample.rows, std::array<Index, 4>{0, 1, 2, 4});
  const auto dependence = [&](Index v) { return partial_dependence(model, sample, variables[v], 2000); };

  const Dependence age = dependence(0);
  REQUIRE(age.values.size() == 16);
  CHECK(age.means(15, 0) - age.means(0, 0) == Approx(2 * (age.values[15] - age.values[0])).epsilon(0.03));
  const Dependence status = dependence(1);
  const auto at = [&](float level) {
    return status.means(std::ranges::find(status.values, level) - status.values.begin(), 0);
  };
  CHECK(at(1) - at(0) == Approx(45).epsilon(0.05));
  CHECK(variables[1].text(status.values.back()) == "rare");
  CHECK(dependence(2).shares.back() == Approx(0.2).margin(0.03));
  const Dependence trend = dependence(3);
  for (Index i = 1; i < 16; ++i)
    CHECK(trend.means(i, 0) - trend.means(i - 1, 0) ==
          Approx((trend.values[i] - trend.values[i - 1]) / 10).epsilon(0.1));
  REQUIRE(variables[4].name == "weekday of day");
  const Dependence weekday = dependence(4);
  CHECK(variables[4].text(weekday.values[6]) == "Sunday");
  CHECK(weekday.means(6, 0) - weekday.means(4, 0) == Approx(wave(2)).margin(1));
}

TEST_CASE("a column of mostly zeros still shows its other values") {
  Matrix<float> inputs(1000, 1);
  Targets targets{Problem::regression, Matrix<double>(1000, 1)};
  for (Index i = 0; i < 40; ++i) targets.values(25 * i, 0) = inputs(25 * i, 0) = static_cast<float>(i + 1);
  const Dataset data{{}, Rows(inputs), targets};
  const Model model = plain_linear_model(data);
  const Sample sample(data.rows, {}, 0);
  const Variable variable = read_variables(model.schema(), sample.rows, std::array<Index, 1>{0}).front();
  const std::vector<float> values = partial_dependence(model, sample, variable, 500).values;
  CHECK(values.size() > 10);
  CHECK(values.front() == 0);
}

TEST_CASE("a linear model's coefficients are in the user's units") {
  const Dataset data =
      planted_table(2000, [](const Person& one) { return 1e6 + 300 * one.age - 2000 * one.noise; });
  const std::vector<Coefficient> found =
      linear_coefficients(plain_linear_model(data), Sample(data.rows, {}, 0), 2);
  REQUIRE(found.size() == 2);
  CHECK(found[0].name == "age");
  CHECK(found[0].per_unit.at(0) == Approx(300).epsilon(0.03));
  CHECK(found[0].per_deviation.at(0) == Approx(300 * 60 / std::sqrt(12)).epsilon(0.05));
  CHECK(found[1].per_unit.at(0) == Approx(-2000).epsilon(0.05));
}

}  // namespace ilsvm::test
