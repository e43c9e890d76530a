// Adds a prior over the latent features, and fits it by each method.
#include <cmath>
#include <cstdio>
#include <ilsvm/metrics.hpp>
#include <ilsvm/model.hpp>
#include <ilsvm/prior.hpp>
#include <random>

namespace {

double digamma(double x) { return (std::lgamma(x + 1e-5 * x) - std::lgamma(x - 1e-5 * x)) / (2e-5 * x); }
double log_beta(double a, double b) { return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b); }

/// The finite beta-Bernoulli model: pi_k ~ Beta(alpha / K, b). It is conjugate, so fit() is exact.
class BetaBernoulli : public ilsvm::FeaturePrior {
 public:
  explicit BetaBernoulli(const ilsvm::PriorSettings& settings)
      : alpha_(settings.alpha.value_or(2)), b_(settings.parameters.at("b")) {}

  ilsvm::FeatureRates fit(std::span<const double> counts, double rows) const override {
    ilsvm::FeatureRates q{.alpha = alpha_};
    for (const double count : counts) {
      const double prior_a = alpha_ / static_cast<double>(counts.size());
      const double a = q.a.emplace_back(prior_a + count);
      const double b = q.b.emplace_back(b_ + rows - count);
      const double on = q.on.emplace_back(digamma(a) - digamma(a + b));
      const double off = q.off.emplace_back(digamma(b) - digamma(a + b));
      q.kl += log_beta(prior_a, b_) - log_beta(a, b) + (a - prior_a) * on + (b - b_) * off;
    }
    return q;
  }

 private:
  double alpha_;
  double b_;
};

/// Each of three binary features lights up four inputs. The first feature is the class.
ilsvm::Dataset lights(unsigned seed) {
  constexpr int kRows = 400;
  std::mt19937 random(seed);
  std::normal_distribution<float> noise(0, 0.2F);
  ilsvm::Matrix<float> inputs(kRows, 12);
  ilsvm::Targets targets{.problem = ilsvm::Problem::multiclass, .values = {kRows, 1}, .classes = 2};
  for (int row = 0; row < kRows; ++row) {
    const auto bits = random();
    for (int input = 0; input < 12; ++input)
      inputs(row, input) = (bits >> (input / 4) & 1 ? 1.0F : 0.0F) + noise(random);
    targets.values(row, 0) = bits & 1 ? 1 : 0;
  }
  return {.rows = ilsvm::Rows(std::move(inputs)), .targets = std::move(targets)};
}

}  // namespace

int main() {
  ilsvm::register_prior(
      "beta-bernoulli",
      [](const ilsvm::PriorSettings& settings) { return std::make_shared<BetaBernoulli>(settings); },
      {{"b", 1}});
  const ilsvm::Dataset test = lights(2);
  for (const ilsvm::Method method : {ilsvm::Method::mean_field, ilsvm::Method::amortized}) {
    const ilsvm::Options options{.model = {.append_inputs = false, .prior = "beta-bernoulli"},
                                 .inference = {.method = method},
                                 .prior = {{"b", 2}}};
    const auto [model, summary] = ilsvm::fit(lights(1), options);
    const double accuracy = ilsvm::evaluate(test.targets, model.predict(test.rows)).find("accuracy").value();
    const bool mean_field = method == ilsvm::Method::mean_field;
    std::printf("%s: test accuracy %.3f with %td features\n", mean_field ? "mean field" : "amortized",
                accuracy, summary.active_features);
    if (accuracy < 0.98 || (mean_field && summary.active_features != 3)) return 1;
  }
}
