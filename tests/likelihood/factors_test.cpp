#include "likelihood/factors.hpp"

#include "data/planted.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"
#include "support/small_problem.hpp"

namespace ilsvm {
namespace {

Inputs small_inputs(Index rows, Index inputs) {
  return test::centred_inputs(
      linear_gaussian_features({.rows = rows, .inputs = inputs, .features = 2}).inputs);
}

TEST_CASE("Phi satisfies [31] for every feature, by the exact solve and by conjugate gradients") {
  Statistics statistics(small_inputs(50, 70));
  statistics.gather(test::random_psi(50, 6, 1));
  Factors factors({0.5, 2, false}, statistics);
  factors.update_loadings(statistics, GENERATE(false, true) ? std::optional<Index>(20) : std::nullopt);
  for (Index k = 0; k < 6; ++k) {
    const Index d = 13 * k;
    double unexplained = statistics.zt(k, d);
    for (Index j = 0; j < 6; ++j) unexplained -= j == k ? 0 : statistics.zz(k, j) * factors.mean(j, d);
    CHECK(factors.mean(k, d) == Approx(factors.variances[k] * unexplained / 0.5).margin(1e-4));
  }
}

TEST_CASE("Statistics with a multiplicity are those of repeated rows") {
  const Inputs inputs = small_inputs(3, 4);
  Statistics scaled(inputs, 2);
  scaled.gather(Matrix<float>(3, 2, 0.25F));
  Statistics repeated(inputs.select(std::vector<Index>{0, 1, 2, 0, 1, 2}));
  repeated.gather(Matrix<float>(6, 2, 0.25F));
  Factors factors({}, repeated);
  factors.update_loadings(repeated);
  CHECK(factors.likelihood(scaled) == Approx(factors.likelihood(repeated)));
}

TEST_CASE("The Gaussian's energy is its negative log density") {
  std::vector<float> gradient(2);
  // Two deviations from the mean in one input, and none in the other.
  CHECK(
      make_likelihood("gaussian")->energy(std::vector{1.0F, 3.0F}, std::vector{2.0F, 3.0F}, 0.25, gradient) ==
      Approx(-std::log(0.107982 * 0.797885)));
  CHECK(gradient == std::vector{4.0F, 0.0F});
}

}  // namespace
}  // namespace ilsvm
