#include "inference/mean_field/multi_task/projection.hpp"

#include <boost/random/beta_distribution.hpp>
#include <cmath>
#include <numbers>

#include "inference/mean_field/algorithm2.hpp"
#include "inference/mean_field/multi_task/proposals.hpp"
#include "inference/mean_field/multi_task/search.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"
#include "support/catch.hpp"
#include "support/task_problems.hpp"

namespace ilsvm::multi_task_test {
namespace {

Matrix<float> soft_psi(Index inputs, Index features, Index seed) {
  Matrix<float> psi(inputs, features);
  Random random(seed, "soft psi");
  for (float& value : psi.flat()) value = static_cast<float>(0.1 + 0.8 * random.uniform());
  return psi;
}

double log_normal_density(double deviation, double variance) {
  return -(deviation * deviation / variance + std::log(2 * std::numbers::pi * variance)) / 2;
}

/// One draw of log q - log p for the sticks and Z, which it writes.
double draw_z(const Projection& q, Random& random, boost::random::taus88& engine, Matrix<double>& z) {
  double sum = 0;
  double pi = 1;
  for (Index k = 0; k < q.features(); ++k) {
    const double a = q.rates.a[k];
    const double b = q.rates.b[k];
    const double nu = boost::random::beta_distribution<>(a, b)(engine);
    pi *= nu;
    sum += (a - q.rates.alpha) * std::log(nu) + (b - 1) * std::log1p(-nu) + std::lgamma(a + b) -
           std::lgamma(a) - std::lgamma(b) - std::log(q.rates.alpha);
    for (Index d = 0; d < z.rows(); ++d) {
      const double psi = q.psi(d, k);
      z(d, k) = random.uniform() < psi ? 1 : 0;
      sum += z(d, k) > 0 ? std::log(psi / pi) : std::log((1 - psi) / (1 - pi));
    }
  }
  return sum;
}

/// One draw of log q(u) - log p(u) - log p(x | z, u) for one pair.
double draw_pair(const Projection& q, const Matrix<double>& z, std::span<const float> x, Random& random) {
  double sum = 0;
  std::vector<double> residual(x.begin(), x.end());
  for (Index k = 0; k < q.features(); ++k) {
    const double noise = std::sqrt(q.codes.variance[k]) * random.normal();
    double u = noise;
    for (Index d = 0; d < z.rows(); ++d) u += q.codes.encoder(d, k) * x[d];
    sum += log_normal_density(noise, q.codes.variance[k]) - log_normal_density(u, q.codes.variances.weight);
    for (Index d = 0; d < z.rows(); ++d) residual[d] -= z(d, k) * u;
  }
  for (const double value : residual) sum -= log_normal_density(value, q.codes.variances.noise);
  return sum;
}

/// With q(pi) held, and the best q(U).
double energy_at(const Projection& q, const Matrix<float>& psi, Variances variances) {
  return Projection(q.model, psi, q.rates, best_codes(q.model->scatter, psi, variances)).energy();
}

}  // namespace

TEST_CASE("MT-iLSVM's negative ELBO agrees with a Monte Carlo estimate") {
  constexpr Index kTasks = 2;
  constexpr Index kDraws = 20000;
  const Index features = GENERATE(1, 3);
  const Inputs inputs(grouped_problem({.rows = 3, .groups = 2}).rows);
  const auto model = projection_model({.inputs = &inputs,
                                       .tasks_of_a_row = kTasks,
                                       .noise_variance = 1.5,
                                       .weight_variance = 0.7,
                                       .alpha = 2});
  const Projection q = Projection::fitted(model, soft_psi(inputs.cols(), features, 1));

  Random random(0, "elbo draws");
  boost::random::taus88 engine;
  Matrix<double> z(inputs.cols(), features);
  double sum = 0;
  double squares = 0;
  for (Index draw = 0; draw < kDraws; ++draw) {
    double value = draw_z(q, random, engine, z);
    for (Index i = 0; i < kTasks * inputs.rows(); ++i)
      value += draw_pair(q, z, inputs.raw().row(i / kTasks).values, random);
    sum += value;
    squares += value * value;
  }
  const double mean = sum / kDraws;
  const double error = std::sqrt((squares / kDraws - mean * mean) / kDraws);
  // The bound [24] is exact for the first stick, and gives away a little for the others.
  CHECK(q.energy() > mean - 4 * error);
  CHECK(q.energy() < mean + 4 * error + (features == 1 ? 0 : 1.5));
}

TEST_CASE("The scatter is the same whether it is formed, applied, dense or sparse") {
  const Index rows = GENERATE(5, 200);
  Matrix<float> x(rows, 9);
  SparseMatrix sparse{.cols = x.cols()};
  Random random(0, "sparse scatter");
  for (Index n = 0; n < rows; ++n) {
    for (std::int32_t d = 0; d < x.cols(); ++d) {
      if (random.uniform() > 0.4) continue;
      sparse.columns.push_back(d);
      sparse.values.push_back(x(n, d) = static_cast<float>(random.normal()));
    }
    sparse.offsets.push_back(std::ssize(sparse.values));
  }
  const Inputs inputs(GENERATE(true, false) ? Rows(sparse) : Rows(x), std::vector<float>(9, 0.3F),
                      std::vector<float>(9, 2));
  const Scatter scatter(inputs, 4);
  const Matrix<float> b = soft_psi(9, 1, 2);
  const Matrix<float> found = scatter.times(b);
  CHECK(scatter.pairs() == 4.0 * static_cast<double>(rows));
  for (Index d = 0; d < 9; ++d) {
    double expected = 0;
    double square = 0;
    for (Index n = 0; n < rows; ++n) {
      square += 4 * std::pow(x(n, d) - 0.3, 2) / static_cast<double>(rows);
      for (Index j = 0; j < 9; ++j)
        expected += 4 * (x(n, d) - 0.3) * (x(n, j) - 0.3) * b(j, 0) / static_cast<double>(rows);
    }
    CHECK(found(d, 0) == Approx(expected).margin(1e-4));
    CHECK(scatter.diagonal()[d] == Approx(square));
  }
}

TEST_CASE("The fields of [27] are the gradient of MT-iLSVM's negative ELBO") {
  const Inputs inputs(grouped_problem({.rows = 8, .groups = 2}).rows);
  const auto model = projection_model(
      {.inputs = &inputs, .tasks_of_a_row = 2, .noise_variance = 1.0, .weight_variance = 1.0, .alpha = 2});
  const Projection q = Projection::fitted(model, soft_psi(inputs.cols(), 3, 3));
  const Matrix<float> fields = q.fields();
  for (Index i = 0; i < fields.size(); ++i) {
    const auto energy = [&](float change) {
      Matrix<float> psi = q.psi;
      psi.data()[i] += change;
      return energy_at(q, psi, q.codes.variances);
    };
    const double psi = q.psi.data()[i];
    CHECK((energy(5e-3F) - energy(-5e-3F)) / 1e-2 ==
          Approx(std::log(psi / (1 - psi)) - fields.data()[i]).margin(0.02));
  }
}

TEST_CASE("Sweeps never raise MT-iLSVM's negative ELBO, and end at a stationary point") {
  const Index seed = GENERATE(0, 1, 2);
  const Inputs inputs(grouped_problem({.rows = 12, .groups = 3}, seed).rows);
  const auto model = projection_model(
      {.inputs = &inputs, .tasks_of_a_row = 1, .noise_variance = {}, .weight_variance = {}, .alpha = 2});
  Projection q = Projection::fitted(model, soft_psi(inputs.cols(), 4, seed));
  for (Index sweep = 0; sweep < 300; ++sweep) {
    Projection next = update_given_psi(q, sweep_psi(q));
    REQUIRE(next.energy() <= q.energy() + 1e-3);
    q = std::move(next);
  }
  const Matrix<float> fields = q.fields();
  for (Index i = 0; i < fields.size(); ++i) {
    CHECK(q.psi.data()[i] == Approx(1 / (1 + std::exp(-fields.data()[i]))).margin(5e-3));
  }
  const auto [noise, weight] = q.codes.variances;
  for (const double factor : {0.9, 1.1}) {
    CHECK(energy_at(q, q.psi, {noise * factor, weight}) > q.energy());
    CHECK(energy_at(q, q.psi, {noise, weight * factor}) > q.energy());
  }
}

TEST_CASE("The search finds the groups of inputs from too few features and from too many") {
  const Inputs inputs(grouped_problem({.rows = 400, .groups = 6}).rows);
  const Projection q = label_free_projection(
      {.inputs = &inputs, .features = GENERATE(1, 6, 18, 60), .most_features = 64, .noise_variance = 0.2},
      [] {});
  REQUIRE(q.features() == 6);
  for (Index k = 0; k < 6; ++k) CHECK(q.counts[k] == Approx(3).margin(0.01));
  for (Index d = 0; d < inputs.cols(); ++d) {
    for (Index k = 0; k < 6; ++k) CHECK(q.psi(d, k) == Approx(q.psi(d - d % 3, k)).margin(0.01));
  }
}

TEST_CASE("Each move repairs the fault that it is for") {
  const Inputs inputs(grouped_problem({.rows = 400, .groups = 2}).rows);
  const auto model = projection_model({.inputs = &inputs, .noise_variance = 0.2});
  const auto made_of = [&](const std::vector<std::vector<Index>>& features) {
    Matrix<float> psi(inputs.cols(), std::ssize(features));
    for (Index k = 0; k < psi.cols(); ++k) {
      for (const Index d : features[k]) psi(d, k) = 1;
    }
    return Projection::fitted(model, psi);
  };
  const Projection right = made_of({{0, 1, 2}, {3, 4, 5}});
  CHECK(deletions(right).empty());
  CHECK(merges(right).empty());
  CHECK(births(right, 5).empty());

  CHECK(feature_counts(deletions(made_of({{0, 1, 2}, {0, 1, 2}, {3, 4, 5}})).at(0)()) == right.counts);
  CHECK(feature_counts(merges(made_of({{0, 1, 2}, {3, 4}, {5}})).at(0)()) == right.counts);
  const Projection lacking = made_of({{0, 1, 2}});
  const Projection grown = update_given_features(lacking, births(lacking, 1).at(0)());
  CHECK(grown.energy() < lacking.energy());
  CHECK(sweep_psi(grown)(3, 1) + sweep_psi(grown)(4, 1) + sweep_psi(grown)(5, 1) == Approx(3));
}

}  // namespace ilsvm::multi_task_test
