#include "ilsvm/loss.hpp"

#include <cmath>

#include "ilsvm/error.hpp"
#include "numeric/random.hpp"
#include "regbayes/margin.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

TEST_CASE("each loss agrees with its derivative, conjugate and dual step") {
  const std::string name = GENERATE(from_range(loss_names()));
  const auto loss = make_loss(name, {.epsilon = 0.3});
  Random random(0, name);
  for (int trial = 0; trial < 200; ++trial) {
    const double residual = 3 * random.normal();
    const double slope = loss->derivative(residual);
    const double dual = loss->derivative(3 * random.normal()) * random.uniform();
    const double curvature = std::pow(10.0, 10 * random.uniform() - 5);
    CAPTURE(name, residual, dual, curvature);
    CHECK(slope == Approx((loss->value(residual + 1e-6) - loss->value(residual - 1e-6)) / 2e-6).margin(1e-6));
    // Fenchel and Young: never negative, and zero at the derivative.
    CHECK(loss->gap(dual, residual) >= -1e-12);
    CHECK(loss->gap(slope, residual) == Approx(0).margin(1e-12));
    CHECK(loss->dual_step(dual, residual, curvature) ==
          Approx(loss->Loss::dual_step(dual, residual, curvature)).epsilon(0).margin(1e-9));
  }
}

TEST_CASE("the logistic loss stays finite far from the margin") {
  const auto loss = make_loss("logistic");
  CHECK(loss->value(1001) == 1000);
  CHECK(loss->value(-1000) == 0);
  CHECK(loss->dual_step(0, 1e4, 1) == 1);
  CHECK(loss->dual_step(1, -1e4, 1) == 0);
}

TEST_CASE("a registered loss is found by name, and no name is given twice") {
  const LossFactory factory = [](const LossSettings&) { return make_loss("squared-hinge"); };
  register_loss("another-square", factory);
  CHECK(make_loss("another-square")->value(3) == 9);
  CHECK_THROWS_AS(register_loss("hinge", factory), InputError);
  CHECK_THROWS_WITH(make_loss("hindge"), ContainsSubstring("another-square, epsilon-insensitive, hinge"));
}

Targets one_row(Problem problem, std::vector<double> values, Index classes = 0) {
  Targets targets{problem, Matrix<double>(1, std::ssize(values)), classes, {2}};
  std::ranges::copy(values, targets.values.data());
  return targets;
}

Matrix<double> example_costs(Index classes) {
  Matrix<double> costs(classes, classes, 1);
  costs(0, 1) = 3;
  return costs;
}

TEST_CASE("margins have the values worked out by hand") {
  const std::vector<float> scores{0.5F, 0.25F, -2};
  const Targets first_class = one_row(Problem::multiclass, {0}, 3);
  MarginSettings settings{.class_weights = {5, 1, 1}, .costs = example_costs(3)};
  CHECK(Margin(first_class, settings).value(0, scores) == 10 * (3 + 0.25 - 0.5));
  settings.multiclass = Multiclass::weston_watkins;
  CHECK(Margin(first_class, settings).value(0, scores) == 10 * 3 * 0.75);
  settings.multiclass = Multiclass::one_vs_rest;
  CHECK(Margin(first_class, settings).value(0, scores) == 10 * (2 * 0.5 + 3 * 1.25));

  const Margin binary(one_row(Problem::multiclass, {0}, 2), {.costs = example_costs(2)});
  CHECK(binary.outputs() == 1);
  CHECK(binary.value(0, std::span(scores).first(1)) == 2 * 3 * 1.5);

  const Margin labels(one_row(Problem::multilabel, {1, 0, std::nan("")}),
                      {.class_weights = {3, 1, 1}, .negative_weights = {1, 4, 1}});
  CHECK(labels.value(0, scores) == 2 * (3 * 0.5 + 4 * 1.25));
  const Margin targets(one_row(Problem::regression, {2, 0, std::nan("")}),
                       {.loss = "epsilon-insensitive", .epsilon = 0.5});
  CHECK(targets.value(0, scores) == 2 * 1.0);
  CHECK(Margin(one_row(Problem::multiclass, {std::nan("")}, 3), {}).value(0, scores) == 0);
  CHECK(Margin(one_row(Problem::multiclass, {3}, 3), {}).value(0, scores) == 0);
}

TEST_CASE("a margin's gradient agrees with finite differences") {
  const Margin margin =
      GENERATE(Margin(one_row(Problem::multiclass, {0}, 4), {.costs = example_costs(4)}),
               Margin(one_row(Problem::multiclass, {0}, 4),
                      {"logistic", 0, Multiclass::weston_watkins, {}, {}, example_costs(4)}),
               Margin(one_row(Problem::multiclass, {2}, 4), {"squared-hinge", 0, Multiclass::one_vs_rest}),
               Margin(one_row(Problem::multiclass, {1}, 2), {}),
               Margin(one_row(Problem::multilabel, {1, std::nan(""), 0}), {}),
               Margin(one_row(Problem::regression, {0.3, -1}), {"epsilon-insensitive", 0.2}));
  Random random(1, "scores");
  std::vector<float> scores(margin.outputs());
  std::vector<float> slope(margin.outputs(), 7);
  for (int trial = 0; trial < 10; ++trial) {
    random.fill_normal(scores);
    CHECK(margin.gradient(0, scores, slope) == margin.value(0, scores));
    for (Index o = 0; o < margin.outputs(); ++o) {
      std::vector<float> moved = scores;
      moved[o] += 1e-4F;
      CHECK(slope[o] ==
            Approx((margin.value(0, moved) - margin.value(0, scores)) / (moved[o] - scores[o])).margin(1e-3));
    }
  }
}

TEST_CASE("a loss that does not suit the problem is refused") {
  const Targets classes = one_row(Problem::multiclass, {0}, 3);
  CHECK_THROWS_WITH(Margin(classes, {.loss = "logistic"}),
                    ContainsSubstring("weston-watkins or one-vs-rest"));
  CHECK_THROWS_WITH(Margin(classes, {.loss = "epsilon-insensitive"}), ContainsSubstring("is for regression"));
  CHECK_THROWS_WITH(Margin(one_row(Problem::regression, {0}), {}), ContainsSubstring("is for classes"));
}

}  // namespace
}  // namespace ilsvm
