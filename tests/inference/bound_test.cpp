// Mean field under likelihoods other than the Gaussian, which it sees through their quadratic bound.
#include <cmath>

#include "data/planted.hpp"
#include "inference/mean_field/algorithm3.hpp"
#include "support/catch.hpp"
#include "support/custom_parts.hpp"
#include "support/small_problem.hpp"

namespace ilsvm {
namespace {

Inputs planted_cells(Index rows, Index inputs, bool binary) {
  Matrix<float> x = linear_gaussian_features({.rows = rows, .inputs = inputs, .features = 2}).inputs;
  for (float& value : x.flat()) value = binary ? static_cast<float>(value > 0) : value;
  return Inputs(Rows(std::move(x)));
}

FactorModel model_under(const char* likelihood, const Inputs& inputs, Index features) {
  FactorModel model(inputs, make_prior("ibp"), {.likelihood = make_likelihood(likelihood)});
  model.replace_features(test::random_psi(inputs.rows(), features, 3));
  return model;
}

/// -E[log p(X | Z, W, b)], from draws of q and the likelihood's own density.
double sampled_likelihood(const FactorModel& q, int draws) {
  const Factors& factors = q.factors;
  Random random(0, "likelihood draws");
  std::vector<float> x(q.inputs->cols());
  std::vector<float> f(x.size());
  std::vector<float> gradient(x.size());
  double sum = 0;
  for (int draw = 0; draw < draws; ++draw) {
    for (Index n = 0; n < q.psi.rows(); ++n) {
      for (std::size_t d = 0; d < f.size(); ++d)
        f[d] = static_cast<float>(factors.offset[d] + std::sqrt(factors.offset_variance) * random.normal());
      for (Index k = 0; k < q.features(); ++k) {
        if (random.uniform() >= q.psi(n, k)) continue;
        for (Index d = 0; d < std::ssize(f); ++d)
          f[d] += static_cast<float>(factors.mean(k, d) + std::sqrt(factors.variances[k]) * random.normal());
      }
      q.inputs->read(n, x);
      sum += factors.settings.likelihood->energy(x, f, factors.noise_variance, gradient);
    }
  }
  return sum / draws;
}

TEST_CASE("The bound lies a little above a Monte Carlo estimate, and is exact for a quadratic energy") {
  const char* name = GENERATE(test::student_t(), test::bernoulli(), test::plain_gaussian());
  CAPTURE(name);
  const Inputs inputs = planted_cells(30, 4, name == test::bernoulli());
  FactorModel model = model_under(name, inputs, 2);
  for (int round = 0; round < 10; ++round) update_without_labels(model);
  const double sampled = sampled_likelihood(model, 3000);
  CHECK(model.likelihood() > sampled - 0.3);
  CHECK(model.likelihood() < sampled + (name == test::plain_gaussian() ? 0.3 : 8));
}

TEST_CASE("No round raises the bound on the negative ELBO") {
  const char* name = GENERATE(test::student_t(), test::bernoulli());
  // The larger has more cells than the search for the noise variance sees.
  const Inputs inputs = planted_cells(GENERATE(40, 700), 30, name == test::bernoulli());
  FactorModel model = model_under(name, inputs, 4);
  const double start = model.energy();
  for (int round = 0; round < 25; ++round) REQUIRE(update_without_labels(model) > -1e-6 * std::abs(start));
  CHECK(model.energy() < start - 10);
}

TEST_CASE("A Gaussian written as any other likelihood reaches the built-in one's posterior") {
  const Inputs inputs = planted_cells(80, 12, false);
  FactorModel general = model_under(test::plain_gaussian(), inputs, 2);
  FactorModel built_in = model_under("gaussian", inputs, 2);
  for (int round = 0; round < 60; ++round) {
    update_without_labels(general);
    update_without_labels(built_in);
  }
  CHECK(general.energy() == Approx(built_in.energy()).epsilon(1e-4));
  CHECK(general.factors.noise_variance == Approx(built_in.factors.noise_variance).epsilon(0.01));
}

}  // namespace
}  // namespace ilsvm
