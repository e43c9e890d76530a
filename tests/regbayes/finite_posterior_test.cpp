#include "ilsvm/finite_posterior.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

using Relation = Constraint::Relation;

std::vector<double> normal_draws(Random& random, Index count, double deviation) {
  std::vector<double> values(count);
  for (double& value : values) value = deviation * random.normal();
  return values;
}

double mean_under(const std::vector<double>& q, const std::vector<double>& values) {
  return std::inner_product(q.begin(), q.end(), values.begin(), 0.0);
}

/// Hard and soft constraints of every kind. Some distribution meets the hard ones.
FiniteProblem random_finite_problem(Index seed, Index models, double spread) {
  Random random(seed, "finite problem");
  FiniteProblem problem{normal_draws(random, models, spread), normal_draws(random, models, 1)};
  std::vector<double> witness = normal_draws(random, models, 1.5);
  for (double& value : witness) value = std::exp(value);
  const double total = std::reduce(witness.begin(), witness.end());
  const std::vector<std::string> losses{"", "", "hinge", "squared-hinge", "logistic", "epsilon-insensitive"};
  for (Index j = 0, count = 1 + random.below(10); j < count; ++j) {
    const std::string& loss = losses[random.below(6)];
    const double unit = std::pow(10.0, 2 * random.uniform() - 1);
    Constraint constraint{.values = normal_draws(random, models, unit),
                          .C = std::pow(10.0, 4 * random.uniform() - 2)};
    if (loss != "epsilon-insensitive") constraint.relation = static_cast<Relation>(random.below(3));
    constraint.target =
        loss.empty() ? mean_under(witness, constraint.values) / total : unit * random.normal();
    if (!loss.empty()) constraint.loss = make_loss(loss, {.epsilon = 0.1});
    problem.constraints.push_back(std::move(constraint));
  }
  return problem;
}

TEST_CASE("without a regulariser the answer is Bayes' rule, and the minimum is -log p(data)") {
  const double offset = GENERATE(0.0, -1e6);
  const std::vector<double> prior{0.5, 0.3, 0.2, 0};
  const std::vector<double> log_likelihood{-2, -0.5, -std::numeric_limits<double>::infinity(), -1};
  FiniteProblem problem;
  double evidence = 0;
  for (std::size_t m = 0; m < prior.size(); ++m) {
    problem.log_prior.push_back(std::log(7 * prior[m]));
    problem.log_likelihood.push_back(log_likelihood[m] + offset);
    evidence += prior[m] * std::exp(log_likelihood[m]);
  }
  const FinitePosterior result = solve_posterior(problem);
  for (std::size_t m = 0; m < prior.size(); ++m) {
    CHECK(std::abs(result.posterior[m] - prior[m] * std::exp(log_likelihood[m]) / evidence) < 1e-14);
    CHECK(std::abs(result.posterior[m] - result.bayes[m]) < 1e-14);
  }
  CHECK(result.objective() == Approx(-std::log(evidence) - offset).epsilon(1e-13));
  CHECK(result.log_evidence == Approx(std::log(evidence) + offset).epsilon(1e-13));
}

TEST_CASE("two models have the posterior that algebra gives") {
  FiniteProblem problem{.log_likelihood = {0, 0},
                        .constraints = {{"second", {0, 1}, Relation::at_least, 0.8}}};
  Constraint& constraint = problem.constraints[0];
  double expected = 0.8;
  SECTION("a hard bound is met") {}
  SECTION("a bound that holds anyway does nothing") {
    constraint.relation = Relation::at_most;
    expected = 0.5;
  }
  SECTION("a hinge caps the dual at C") {
    constraint.loss = make_loss("hinge");
    constraint.C = GENERATE(0.0, 0.5);
    expected = 1 / (1 + std::exp(-constraint.C));
  }
  const FinitePosterior result = solve_posterior(problem);
  CHECK(result.posterior[1] == Approx(expected).epsilon(1e-12));
  CHECK(result.constraints[0].dual == Approx(std::log(expected / (1 - expected))).margin(1e-11));
  CHECK(result.constraints[0].bayes_expectation == Approx(0.5));
}

TEST_CASE("the allowed set renormalises q, but not the Bayes posterior") {
  const FinitePosterior result =
      solve_posterior({.log_likelihood = {0, 0, 0, 0}, .allowed = {true, false, true, false}});
  CHECK(result.posterior[0] == Approx(0.5));
  CHECK(result.posterior[1] == 0);
  CHECK(result.bayes[1] == Approx(0.25));
  CHECK(result.kl == Approx(std::log(2)));
}

TEST_CASE("on random problems the answer meets the conditions for an optimum") {
  const Index seed = GENERATE(range(0, 40));
  const Index models = GENERATE(3, 15, 300);
  const double spread = GENERATE(1.0, 300.0);
  CAPTURE(seed, models, spread);
  const FiniteProblem problem = random_finite_problem(seed, models, spread);
  const FinitePosterior result = solve_posterior(problem);
  CAPTURE(result.iterations, result.violation);
  CHECK(result.converged);
  CHECK(result.gap < 1e-8);

  // Optimality: q has the exponential form, and each dual is a slope of its constraint's cost.
  std::vector<double> logits = problem.log_prior;
  for (Index m = 0; m < models; ++m) logits[m] += problem.log_likelihood[m];
  for (std::size_t j = 0; j < problem.constraints.size(); ++j) {
    const Constraint& constraint = problem.constraints[j];
    const double dual = result.constraints[j].dual;
    for (Index m = 0; m < models; ++m) logits[m] += dual * constraint.values[m];
    const auto cost = [&](double expectation) {
      const double shortfall = constraint.target - expectation;
      const auto side = [&](double r) {
        return constraint.loss ? constraint.C * constraint.loss->value(r) : r > 1e-7 ? 1e9 : 0;
      };
      if (constraint.relation == Relation::at_most) return side(-shortfall);
      const bool one_side = constraint.relation == Relation::at_least ||
                            (constraint.loss && constraint.loss->kind() == Loss::Kind::regression);
      return side(shortfall) + (one_side ? 0 : side(-shortfall));
    };
    const double expectation = mean_under(result.posterior, constraint.values);
    CHECK(result.constraints[j].cost == Approx(cost(expectation)).margin(1e-9));
    for (const double move : {-0.1, 0.1})
      CHECK(cost(expectation + move) - cost(expectation) >= -dual * move - 1e-7);
  }
  const Index top = std::ranges::max_element(logits) - logits.begin();
  double worst = 0;
  for (Index m = 0; m < models; ++m) {
    worst = std::max(
        worst, std::abs(result.posterior[m] - result.posterior[top] * std::exp(logits[m] - logits[top])));
  }
  CHECK(worst < 1e-9);
}

TEST_CASE("a target at the edge of what is possible is reached, and a repeated constraint does no harm") {
  const Constraint top{"top", {0, 1, 2}, Relation::at_least, 2};
  const FinitePosterior result = solve_posterior({.log_likelihood = {0, -1, -5}, .constraints = {top, top}});
  CHECK(result.converged);
  CHECK(result.posterior[2] == Approx(1).epsilon(1e-10));
}

TEST_CASE("ten moments, which are nearly collinear, are matched") {
  constexpr Index kModels = 2000;
  const std::string loss = GENERATE("", "hinge", "squared-hinge", "epsilon-insensitive");
  const double waves = GENERATE(2.0, 4.5);
  std::vector<double> wanted(kModels);
  for (Index m = 0; m < kModels; ++m)
    wanted[m] = (1 + 0.9 * std::sin(2 * waves * std::numbers::pi * m / kModels));
  FiniteProblem problem{std::vector<double>(kModels)};
  for (int power = 1; power <= 10; ++power) {
    Constraint moment{.loss = loss.empty() ? nullptr : make_loss(loss, {.epsilon = 1e-5}), .C = 1e4};
    for (Index m = 0; m < kModels; ++m)
      moment.values.push_back(std::pow(static_cast<double>(m) / kModels, power));
    moment.target = mean_under(wanted, moment.values) / std::reduce(wanted.begin(), wanted.end());
    problem.constraints.push_back(std::move(moment));
  }
  const FinitePosterior result = solve_posterior(problem);
  CAPTURE(loss, waves, result.gap, result.violation);
  CHECK(result.converged);
  CHECK(result.gap < 1e-8);
  CHECK(result.iterations < 40);
}

TEST_CASE("infeasible constraints are named") {
  const double excess = GENERATE(1.0, 1e-3, 1e-7);
  FiniteProblem problem{.log_likelihood = {0, -1, -2}};
  std::string names = "constraint 'a' and constraint 'b' together";
  SECTION("past every model") {
    problem.constraints = {{"a", {0, 1, 2}, Relation::at_least, 2 + excess}};
    names = "meets constraint 'a'";
  }
  SECTION("contradictory") {
    problem.constraints = {{"a", {0, 1, 2}, Relation::equals, 0.5},
                           {"b", {0, 1, 2}, Relation::equals, 0.5 + excess}};
  }
  SECTION("each possible alone") {
    problem.constraints = {{"a", {1, 0, 0}, Relation::at_least, 0.5 + excess / 2},
                           {"b", {0, 1, 0}, Relation::at_least, 0.5},
                           {"soft", {0, 0, 1}, Relation::at_least, 1, make_loss("hinge")}};
  }
  SECTION("nothing allowed") {
    problem.allowed = {false, false, false};
    names = "no allowed model";
  }
  CAPTURE(excess, names);
  CHECK_THROWS_AS(solve_posterior(problem), InfeasibleError);
  CHECK_THROWS_WITH(solve_posterior(problem), ContainsSubstring(names));
}

TEST_CASE("malformed finite problems are refused") {
  CHECK_THROWS_WITH(solve_posterior({}), ContainsSubstring("no models"));
  CHECK_THROWS_WITH(solve_posterior({{0, std::nan("")}}), ContainsSubstring("nan for model 2"));
  CHECK_THROWS_WITH(solve_posterior({{0, 0}, {0}}), ContainsSubstring("the prior has 1 values for 2 models"));
  const Constraint two_sided{"", {0, 1}, Relation::at_most, 0, make_loss("epsilon-insensitive")};
  CHECK_THROWS_WITH(solve_posterior({.log_likelihood = {0, 0}, .constraints = {two_sided}}),
                    ContainsSubstring("constraint 1 is an inequality"));
}

TEST_CASE("the finite posterior does not depend on the number of threads") {
  const FiniteProblem problem = random_finite_problem(1, 10000, 1);
  const ThreadLimit two(2);
  const std::vector<double> expected = solve_posterior(problem).posterior;
  const ThreadLimit one(1);
  CHECK(solve_posterior(problem).posterior == expected);
}

}  // namespace
}  // namespace ilsvm
