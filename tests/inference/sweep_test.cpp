#include "inference/sweep.hpp"

#include <cmath>

#include "numeric/product.hpp"
#include "prior/usage.hpp"
#include "support/catch.hpp"
#include "support/small_problem.hpp"

namespace ilsvm {
namespace {

/// Random terms, with the formulas of the header written out in double precision.
struct SweepProblem {
  SweepProblem(Index rows, Index features)
      : psi(test::random_psi(rows, features, 1)), linear(rows, features), log_odds(features), weights(rows) {
    Random random(2, "sweep");
    Matrix<float> loadings(features, 3);
    random.fill_normal(loadings.flat());
    gram = product(loadings, transposed(loadings));
    random.fill_normal(linear.flat());
    random.fill_normal(log_odds);
    for (float& weight : weights) weight = static_cast<float>(0.1 + 0.4 * random.uniform());
  }

  double field(ConstView values, Index r, Index k) const {
    double overlap = 0;
    for (Index j = 0; j < values.cols; ++j) overlap += gram(k, j) * (j == k ? 0.5 : values(r, j));
    return log_odds[k] + linear(r, k) - weights[r] * overlap;
  }

  /// E_q[log q(z) + energy(z)], by enumerating z.
  double enumerated_energy(Index r) const {
    double expectation = 0;
    for (unsigned z = 0; z < 1U << psi.cols(); ++z) {
      double q = 1;
      double energy = 0;
      for (Index k = 0; k < psi.cols(); ++k) {
        const double on = (z >> k) & 1U;
        q *= on > 0 ? psi(r, k) : 1 - psi(r, k);
        energy -= on * (log_odds[k] + linear(r, k));
        for (Index j = 0; j < psi.cols(); ++j) energy += on * ((z >> j) & 1U) * weights[r] * gram(k, j) / 2;
      }
      expectation += q * (std::log(q) + energy);
    }
    return expectation;
  }

  Matrix<float> psi;
  Matrix<float> linear;
  Matrix<float> gram;
  std::vector<float> log_odds;
  std::vector<float> weights;
};

TEST_CASE("A row's energy is its expectation over all binary vectors") {
  const SweepProblem problem(4, 5);
  std::vector<double> energies(4);
  Coupling(problem.gram, problem.log_odds).energies(problem.linear, problem.psi, energies, problem.weights);
  for (Index r = 0; r < 4; ++r) CHECK(energies[r] == Approx(problem.enumerated_energy(r)).margin(1e-5));
}

TEST_CASE("The blocked sweep is plain coordinate descent") {
  const auto [rows, features] = GENERATE(std::pair<Index, Index>{1, 1}, std::pair<Index, Index>{131, 70});
  SweepProblem problem(rows, features);
  Matrix<float> swept = problem.psi;
  Coupling(problem.gram, problem.log_odds).sweep(problem.linear, swept, 2, problem.weights);
  double error = 0;
  for (Index r = 0; r < rows; ++r) {
    for (Index step = 0; step < 2 * features; ++step) {
      const Index k = step % features;
      problem.psi(r, k) = static_cast<float>(1 / (1 + std::exp(-problem.field(problem.psi, r, k))));
    }
    for (Index k = 0; k < features; ++k)
      error = std::max<double>(error, std::abs(swept(r, k) - problem.psi(r, k)));
  }
  CHECK(error < 1e-4);
}

TEST_CASE("Sweeps lower every row's energy by the reported amount, and end at a fixed point") {
  constexpr Index kRows = 20;
  const SweepProblem problem(kRows, 40);
  const Coupling coupling(problem.gram, problem.log_odds);
  Matrix<float> swept = problem.psi;
  std::vector<double> gains(kRows);
  coupling.sweep(problem.linear, swept, 300, problem.weights, gains);
  std::vector<double> before(kRows);
  std::vector<double> after(kRows);
  coupling.energies(problem.linear, problem.psi, before, problem.weights);
  coupling.energies(problem.linear, swept, after, problem.weights);
  Matrix<float> fields(kRows, 40);
  coupling.fields(problem.linear, swept, fields, problem.weights);
  for (Index r = 0; r < kRows; ++r) {
    CHECK(gains[r] > 0);
    CHECK(gains[r] == Approx(before[r] - after[r]).margin(1e-4));
    CHECK(fields(r, r) == Approx(problem.field(swept, r, r)).margin(1e-4));
    CHECK(swept(r, r) == Approx(1 / (1 + std::exp(-fields(r, r)))).margin(1e-4));
  }
}

TEST_CASE("A feature is active when it is expected on in one row and off in one") {
  CHECK(active_features(std::vector{0.0, 0.99, 1.0, 5.0, 9.0, 9.01, 10.0}, 10) == 3);
}

TEST_CASE("Co-occurrence is the weighted E[Z^T Z], across panels and blocks") {
  const SweepProblem problem(600, 70);
  const Matrix<double> zz = co_occurrence(problem.psi, problem.weights);
  for (const auto& [j, k] : {std::pair{3, 3}, {69, 69}, {0, 69}, {69, 0}, {64, 63}, {65, 68}}) {
    double sum = 0;
    for (Index r = 0; r < 600; ++r)
      sum += problem.weights[r] * problem.psi(r, j) * (j == k ? 1 : problem.psi(r, k));
    CHECK(zz(j, k) == Approx(sum).epsilon(1e-5));
  }
}

}  // namespace
}  // namespace ilsvm
