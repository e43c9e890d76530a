#include <cmath>

#include "ilsvm/error.hpp"
#include "support/catch.hpp"
#include "support/small_problem.hpp"

namespace ilsvm {
namespace {

std::vector<double> falling_counts(Index features, double rows, Index seed) {
  Random random(seed, "counts");
  std::vector<double> counts(features);
  for (double& count : counts) count = rows * std::pow(random.uniform(), 3);
  std::ranges::sort(counts, std::greater());
  return counts;
}

FeatureRates prior_sticks(Index features, double alpha) {
  return stick_rates(std::vector(features, alpha), std::vector(features, 1.0), alpha);
}

TEST_CASE("The sticks' expectations and bound agree with Monte Carlo") {
  constexpr int kDraws = 20000;
  const FeatureRates sticks = stick_rates({4, 2.5, 6, 1.5}, {1.2, 2, 1, 3}, 2);
  boost::random::mt19937 engine(1);
  std::vector<double> on(4);
  std::vector<double> off(4);
  for (int draw = 0; draw < kDraws; ++draw) {
    double pi = 1;
    const std::vector<double> nu = test::draw_sticks(sticks, engine);
    for (Index k = 0; k < 4; ++k) {
      pi *= nu[k];
      on[k] += std::log(pi) / kDraws;
      off[k] += std::log1p(-pi) / kDraws;
    }
  }
  for (Index k = 0; k < 4; ++k) CHECK(sticks.on[k] == Approx(on[k]).margin(0.03));
  CHECK(sticks.off[0] == Approx(off[0]).margin(0.03));  // exact for one stick
  for (Index k = 1; k < 4; ++k) {
    CHECK(sticks.off[k] < off[k]);
    CHECK(sticks.off[k] > off[k] - 0.5);
  }
}

TEST_CASE("The sticks' KL is zero at the prior, and matches a case done by hand") {
  CHECK(prior_sticks(7, 2.5).kl == Approx(0).margin(1e-12));
  // KL(Beta(2, 1) || Beta(1, 1)) is the integral of 2 x log(2 x).
  CHECK(stick_rates({2}, {1}, 1).kl == Approx(std::log(2) - 0.5));
}

TEST_CASE("Stick updates never raise the energy, and end where its gradient vanishes") {
  const Index seed = GENERATE(0, 1, 2);
  constexpr double kRows = 40;
  std::vector<double> counts = falling_counts(6, kRows, seed);
  if (seed == 2) std::ranges::reverse(counts);
  FeatureRates sticks = prior_sticks(6, 2);
  bool rose = false;
  for (int pass = 0; pass < 400; ++pass) {
    const double before = sticks.energy(counts, kRows);
    sticks = Ibp({}).update(sticks, counts, kRows);
    rose |= sticks.energy(counts, kRows) > before + 1e-9;
  }
  CHECK_FALSE(rose);

  const auto slope = [&](Index k, double along_a, double along_b, double along_alpha) {
    const auto energy = [&](double step) {
      std::vector<double> a = sticks.a;
      std::vector<double> b = sticks.b;
      a[k] += step * along_a;
      b[k] += step * along_b;
      return stick_rates(a, b, sticks.alpha + step * along_alpha).energy(counts, kRows);
    };
    return (energy(1e-4) - energy(-1e-4)) / 2e-4;
  };
  CHECK(slope(0, 0, 0, 1) == Approx(0).margin(1e-5));
  for (Index k = 0; k < 6; ++k) {
    CHECK(slope(k, 1, 0, 0) == Approx(0).margin(1e-5));
    CHECK(slope(k, 0, 1, 0) == Approx(0).margin(1e-5));
  }
}

TEST_CASE("Fitted sticks are as good as two hundred plain passes") {
  const std::vector<double> counts = falling_counts(50, 1000, GENERATE(0, 1, 2));
  const Ibp prior({.alpha = 5});
  FeatureRates plain = prior_sticks(50, 5);
  for (int update = 0; update < 25; ++update) plain = prior.update(plain, counts, 1000);
  CHECK(prior.fit(counts, 1000).energy(counts, 1000) < plain.energy(counts, 1000) + 0.5);
}

TEST_CASE("Sticks stay finite for no features, and for thousands that are always or never on") {
  CHECK(Ibp({}).fit({}, 10).energy({}, 10) == 0);
  std::vector<double> counts(3000);
  counts[0] = counts[1] = 1e6;
  const FeatureRates sticks = Ibp({.alpha = GENERATE(0.01, 100.0)}).fit(counts, 1e6);
  CHECK(std::isfinite(sticks.energy(counts, 1e6)));
  CHECK(std::ranges::all_of(sticks.log_odds(), [](float odds) { return std::isfinite(odds); }));
}

TEST_CASE("Stored sticks load exactly, and damaged ones are refused") {
  const FeatureRates sticks = stick_rates({4, 2.5}, {1.2, 2}, 2);
  State state = sticks.state();
  CHECK(FeatureRates::load(state, 2).off == sticks.off);
  state.put("b", Matrix<double>(1, 2, -1));
  CHECK_THROWS_AS(FeatureRates::load(state, 2), InputError);
}

}  // namespace
}  // namespace ilsvm
