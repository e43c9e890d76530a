#include "support/custom_parts.hpp"

#include <cmath>
#include <numbers>

#include "ilsvm/likelihood.hpp"
#include "ilsvm/prior.hpp"

namespace ilsvm::test {
namespace {

/// The energy and slope of a cell, from x, f, s2 and nu.
using CellEnergy = std::pair<double, double> (*)(double, double, double, double);
using CellCurvature = double (*)(double, double);

class Cellwise : public Likelihood {
 public:
  Cellwise(CellEnergy cell, CellCurvature bound, double nu) : cell_(cell), bound_(bound), nu_(nu) {}

  double energy(std::span<const float> x, std::span<const float> f, double s2,
                std::span<float> gradient) const override {
    double sum = 0;
    for (std::size_t d = 0; d < x.size(); ++d) {
      const auto [value, slope] = cell_(x[d], f[d], s2, nu_);
      sum += value;
      gradient[d] = static_cast<float>(slope);
    }
    return sum;
  }
  double curvature(double s2) const override { return bound_(s2, nu_); }

 private:
  CellEnergy cell_;
  CellCurvature bound_;
  double nu_;
};

const char* add_likelihood(const char* name, CellEnergy cell, CellCurvature bound) {
  register_likelihood(name,
                      [=](const LikelihoodSettings& settings) {
                        return std::make_shared<Cellwise>(cell, bound, settings.parameters.at("nu"));
                      },
                      {{"nu", 3}});
  return name;
}

class FixedRate : public FeaturePrior {
 public:
  explicit FixedRate(const PriorSettings& settings) : rate_(settings.parameters.at("rate")) {}

  FeatureRates fit(std::span<const double> counts, double /*rows*/) const override {
    return {std::vector(counts.size(), std::log(rate_)), std::vector(counts.size(), std::log1p(-rate_))};
  }

 private:
  double rate_;
};

}  // namespace

const char* student_t() {
  static const char* const name = add_likelihood(
      "student-t",
      [](double x, double f, double s2, double nu) {
        const double spread = nu * s2 + (f - x) * (f - x);
        return std::pair(((nu + 1) * std::log(spread) - nu * std::log(nu * s2)) / 2,
                         (nu + 1) * (f - x) / spread);
      },
      [](double s2, double nu) { return (nu + 1) / (nu * s2); });
  return name;
}

const char* bernoulli() {
  static const char* const name = add_likelihood(
      "coin",
      [](double x, double f, double, double) {
        return std::pair(std::log1p(std::exp(f)) - x * f, 1 / (1 + std::exp(-f)) - x);
      },
      [](double, double) { return 0.25; });
  return name;
}

const char* plain_gaussian() {
  static const char* const name = add_likelihood(
      "plain-gaussian",
      [](double x, double f, double s2, double) {
        return std::pair(((f - x) * (f - x) / s2 + std::log(2 * std::numbers::pi * s2)) / 2, (f - x) / s2);
      },
      [](double s2, double) { return 1 / s2; });
  return name;
}

const char* fixed_rate() {
  static const char* const name = [] {
    register_prior("fixed-rate",
                   [](const PriorSettings& settings) { return std::make_shared<FixedRate>(settings); },
                   {{"rate", 0.5}});
    return "fixed-rate";
  }();
  return name;
}

}  // namespace ilsvm::test
