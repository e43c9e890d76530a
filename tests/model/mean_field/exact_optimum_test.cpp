#include <array>
#include <cmath>
#include <numbers>

#include "problems.hpp"
#include "support/catch.hpp"

// With W and nu integrated out and eta Gaussian, the RegBayes problem of a tiny iLSVM has a dual that sums
// over the binary matrices Z. Its maximum is the exact optimum, which no mean-field posterior can go below.
namespace ilsvm {
namespace {

constexpr int kTinyRows = 4;
constexpr int kTinyFeatures = 2;
constexpr double kTinyNoise = 0.3;
constexpr double kTinyAlpha = 2;

struct TinyProblem {
  std::array<double, kTinyRows> x;
  std::array<double, kTinyRows> sign{1, -1, 1, -1};
  double cost;
};

double bit(unsigned z, int row, int feature) { return (z >> (row * kTinyFeatures + feature)) & 1U; }

/// p(Z), by the midpoint rule over both sticks.
double tiny_prior(unsigned z) {
  constexpr int kPoints = 40;
  std::array<double, kTinyFeatures> on{};
  for (int n = 0; n < kTinyRows; ++n) on = {on[0] + bit(z, n, 0), on[1] + bit(z, n, 1)};
  const auto column = [](double pi, double count) {
    return std::pow(pi, count) * std::pow(1 - pi, kTinyRows - count);
  };
  double sum = 0;
  for (int i = 0; i < kPoints * kPoints; ++i) {
    const int first = i / kPoints;
    const int second = i % kPoints;
    const double pi = (first + 0.5) / kPoints;
    const double nu = (second + 0.5) / kPoints;
    sum += kTinyAlpha * kTinyAlpha * std::pow(pi * nu, kTinyAlpha - 1) * column(pi, on[0]) *
           column(pi * nu, on[1]);
  }
  return sum / (kPoints * kPoints);
}

/// p(x | Z) for one input and W ~ N(0, I).
double tiny_evidence(const TinyProblem& problem, unsigned z) {
  double a = kTinyNoise, b = 0, c = kTinyNoise, u = 0, v = 0, squares = 0;
  for (int n = 0; n < kTinyRows; ++n) {
    a += bit(z, n, 0);
    b += bit(z, n, 0) * bit(z, n, 1);
    c += bit(z, n, 1);
    u += bit(z, n, 0) * problem.x[n];
    v += bit(z, n, 1) * problem.x[n];
    squares += problem.x[n] * problem.x[n];
  }
  const double determinant = a * c - b * b;
  const double explained = (c * u * u - 2 * b * u * v + a * v * v) / determinant;
  return std::exp((explained - squares) / (2 * kTinyNoise)) * kTinyNoise / std::sqrt(determinant) /
         std::pow(2 * std::numbers::pi * kTinyNoise, kTinyRows / 2.0);
}

/// The dual's maximum over 0 <= w <= C, by projected gradient ascent, for features less `centre`.
double exact_optimum(const TinyProblem& problem, std::span<const double> centre) {
  static const std::vector<double> prior = [] {
    std::vector<double> values;
    for (unsigned z = 0; z < 1U << (kTinyRows * kTinyFeatures); ++z) values.push_back(tiny_prior(z));
    return values;
  }();
  std::array<double, kTinyRows> w{};
  double dual = 0;
  for (int step = 0; step < 100; ++step) {
    double normaliser = 0;
    std::array<double, kTinyRows> margins{};
    for (unsigned z = 0; z < prior.size(); ++z) {
      const auto signed_feature = [&](int n, int k) {
        return problem.sign[n] * (k < kTinyFeatures ? bit(z, n, k) - centre[k] : 1);
      };
      std::array<double, kTinyFeatures + 1> mu{};
      for (int i = 0; i < kTinyRows * 3; ++i) mu[i % 3] += w[i / 3] * signed_feature(i / 3, i % 3);
      const double mass = prior[z] * tiny_evidence(problem, z) *
                          std::exp((mu[0] * mu[0] + mu[1] * mu[1] + mu[2] * mu[2]) / 2);
      normaliser += mass;
      for (int i = 0; i < kTinyRows * 3; ++i)
        margins[i / 3] += mass * mu[i % 3] * signed_feature(i / 3, i % 3);
    }
    dual = w[0] + w[1] + w[2] + w[3] - std::log(normaliser);
    for (int n = 0; n < kTinyRows; ++n)
      w[n] = std::clamp(w[n] + 0.1 * (1 - margins[n] / normaliser), 0.0, problem.cost);
  }
  return dual;
}

TEST_CASE("Mean field's objective never falls below the exact optimum", "[mean-field]") {
  const TinyProblem problem{.x = GENERATE(std::array{1.2, -0.1, 0.9, 0.2}, std::array{0.3, 1.5, -1.0, 1.1}),
                            .cost = GENERATE(0.1, 2.0)};
  Dataset data{.targets = {Problem::multiclass, Matrix<double>(kTinyRows, 1), 2}};
  Matrix<float> inputs(kTinyRows, 1);
  for (int n = 0; n < kTinyRows; ++n) {
    inputs(n, 0) = static_cast<float>(problem.x[n]);
    data.targets.values(n, 0) = problem.sign[n] > 0 ? 1 : 0;
  }
  data.rows = Rows(inputs);
  Options options = test::mean_field_options();
  options.preprocess = {.centre = false, .scale = Scale::none};
  options.model = {
      .C = problem.cost, .beta = 1, .alpha = kTinyAlpha, .truncation = kTinyFeatures, .append_inputs = false};
  options.mean_field = {.noise_variance = kTinyNoise, .weight_variance = 1, .offset = false};
  State last;
  const Summary summary = fit(data, options,
                              {.on_iteration =
                                   [&](const ProgressEvent& event) {
                                     if (event.save) last = event.save();
                                     return true;
                                   }})
                              .summary;

  const std::vector<float> centre = last.float_vector("algorithm.centre");
  const double exact = exact_optimum(problem, std::vector<double>(centre.begin(), centre.end()));
  const double reached = summary.trace.back().objective.total();
  CHECK(reached > exact);
  CHECK(reached < exact + 1.5 * kTinyRows);
}

}  // namespace
}  // namespace ilsvm
