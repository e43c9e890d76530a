#include "inference/mean_field/ilsvm/factor_model.hpp"

#include <cmath>
#include <numbers>

#include "data/planted.hpp"
#include "inference/mean_field/algorithm3.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"
#include "support/small_problem.hpp"

namespace ilsvm {
namespace {

Inputs small_inputs(Index rows, Index inputs) {
  return test::centred_inputs(
      linear_gaussian_features({.rows = rows, .inputs = inputs, .features = 2}).inputs);
}

FactorModel model_from_random_psi(const Inputs& inputs, Index features, std::optional<double> alpha,
                                  const FactorSettings& settings, bool noise_per_row) {
  FactorModel model(inputs, make_prior("ibp", {alpha}), settings, noise_per_row);
  model.replace_features(test::random_psi(inputs.rows(), features, 3));
  return model;
}

double log_normal(double value, double mean, double variance) {
  return -(std::pow(value - mean, 2) / variance + std::log(2 * std::numbers::pi * variance)) / 2;
}

double log_beta(double value, double a, double b) {
  return (a - 1) * std::log(value) + (b - 1) * std::log1p(-value) + std::lgamma(a + b) - std::lgamma(a) -
         std::lgamma(b);
}

/// Draws from q, and evaluates log q - log p from the densities alone.
class EnergySampler {
 public:
  explicit EnergySampler(const FactorModel& model)
      : model_(model), x_(model.psi.rows(), model.inputs->cols()) {
    model.inputs->read({0, x_.rows()}, x_);
  }

  double draw() {
    sum_ = 0;
    const std::vector<double> pi = draw_shares();
    const Factors& factors = model_.factors;
    Matrix<double> w(model_.features() + 1, x_.cols());  // the last row is the offset
    for (Index d = 0; d < x_.cols(); ++d) {
      for (Index k = 0; k < model_.features(); ++k) {
        w(k, d) = draw_normal(factors.mean(k, d), factors.variances[k], 0, factors.weight_variance);
      }
      if (!factors.settings.offset) continue;
      w(model_.features(), d) = draw_normal(factors.offset[d], factors.offset_variance, factors.origin[d],
                                            factors.offset_prior_variance);
    }
    for (Index n = 0; n < x_.rows(); ++n) draw_row(n, pi, w);
    return sum_;
  }

  /// The mean of log(1 - pi_k) - off_k, times the zeros of each column: what the bound [24] gives away.
  double slack() const { return slack_ / draws_; }

 private:
  std::vector<double> draw_shares() {
    const FeatureRates& sticks = model_.rates;
    std::vector<double> pi = test::draw_sticks(sticks, engine_);
    for (Index k = 0; k < model_.features(); ++k) {
      sum_ += log_beta(pi[k], sticks.a[k], sticks.b[k]) - log_beta(pi[k], sticks.alpha, 1);
      if (k > 0) pi[k] *= pi[k - 1];
      slack_ += (model_.rows() - model_.counts[k]) * (std::log1p(-pi[k]) - sticks.off[k]);
    }
    ++draws_;
    return pi;
  }

  double draw_normal(double mean, double variance, double prior_mean, double prior_variance) {
    const double value = mean + std::sqrt(variance) * random_.normal();
    sum_ += log_normal(value, mean, variance) - log_normal(value, prior_mean, prior_variance);
    return value;
  }

  void draw_row(Index n, const std::vector<double>& pi, const Matrix<double>& w) {
    std::vector<double> mean(w.row(model_.features()).begin(), w.row(model_.features()).end());
    for (Index k = 0; k < model_.features(); ++k) {
      const double psi = model_.psi(n, k);
      const bool on = random_.uniform() < psi;
      sum_ += on ? std::log(psi / pi[k]) : std::log((1 - psi) / (1 - pi[k]));
      for (Index d = 0; on && d < x_.cols(); ++d) mean[d] += w(k, d);
    }
    const double weight = model_.row_weights.empty() ? 1 : model_.row_weights[n];
    for (Index d = 0; d < x_.cols(); ++d)
      sum_ -= log_normal(x_(n, d), mean[d], model_.factors.noise_variance / weight);
  }

  const FactorModel& model_;
  Matrix<float> x_;
  boost::random::mt19937 engine_{1};
  Random random_{1, "energy"};
  double sum_ = 0;
  double slack_ = 0;
  double draws_ = 0;
};

TEST_CASE("The negative ELBO agrees with a Monte Carlo estimate") {
  constexpr int kDraws = 8000;
  const Inputs inputs = small_inputs(8, 3);
  FactorModel model = model_from_random_psi(
      inputs, 2, {}, {.weight_variance = 2, .offset = GENERATE(false, true)}, GENERATE(false, true));
  for (int round = 0; round < 3; ++round) update_without_labels(model);
  EnergySampler sampler(model);
  double estimate = 0;
  for (int draw = 0; draw < kDraws; ++draw) estimate += sampler.draw() / kDraws;
  CHECK(sampler.slack() > 0);
  CHECK(model.energy() == Approx(estimate + sampler.slack()).margin(0.12));
}

TEST_CASE("Each update lowers the negative ELBO") {
  const Inputs inputs = small_inputs(60, GENERATE(2, 12));
  const bool per_row = GENERATE(false, true);
  FactorModel model = GENERATE(false, true) ? model_from_random_psi(inputs, 5, {}, {}, per_row)
                                            : model_from_random_psi(inputs, 5, 2, {0.3, 1.5, false}, per_row);
  const double start = model.energy();
  double largest_rise = 0;
  for (int step = 0; step < 60; ++step) {
    const double before = model.energy();
    if (step % 2 == 0) {
      model.update_rows(
          [](const RowBlock& block) { block.coupling.sweep(block.linear, block.psi, 1, block.weights); });
      model.gather();
    } else {
      update_global_factors(model);
    }
    largest_rise = std::max(largest_rise, model.energy() - before);
  }
  CHECK(largest_rise < 1e-3);
  CHECK(model.energy() < start - 10);
}

TEST_CASE("The updates end where no stored value can be improved") {
  const Inputs inputs = small_inputs(40, 6);
  FactorModel model = model_from_random_psi(inputs, 3, 2, {}, GENERATE(false, true));
  for (int round = 0; round < 500; ++round) update_without_labels(model);
  const State optimum = model.state();
  const double least = model.energy();
  const auto change_on_scaling = [&](const std::string& name, double factor) {
    State state = optimum;
    State::Array array = optimum.arrays().at(name);
    std::visit(
        [&](auto& values) {
          values(0, 0) = std::min<double>(values(0, 0) * factor, name == "psi" ? 1 : 1e9);
        },
        array);
    state.put(name, array);
    model.restore(state);
    model.rates = stick_rates(model.rates.a, model.rates.b, model.rates.alpha);
    return model.energy() - least;
  };
  for (const char* name : {"psi", "rates.a", "rates.b", "factors.noise_variance", "factors.weight_variance",
                           "factors.offset", "factors.offset_variance"}) {
    CAPTURE(name);
    CHECK(change_on_scaling(name, 1.02) > -1e-4);
    CHECK(change_on_scaling(name, 0.98) > -1e-4);
  }
}

}  // namespace
}  // namespace ilsvm
