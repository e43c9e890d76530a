// Adds a likelihood with heavy-tailed noise, and fits it by each method to rows with many spoilt cells.
#include <cmath>
#include <cstdio>
#include <ilsvm/likelihood.hpp>
#include <ilsvm/metrics.hpp>
#include <ilsvm/model.hpp>
#include <numbers>
#include <random>

namespace {

/// Each cell is its mean plus noise from Student's t, with `nu` degrees of freedom and the squared scale s2.
class StudentT : public ilsvm::Likelihood {
 public:
  explicit StudentT(const ilsvm::LikelihoodSettings& settings)
      : nu_(settings.parameters.at("nu")), constant_(std::lgamma(nu_ / 2) - std::lgamma((nu_ + 1) / 2)) {}

  double energy(std::span<const float> x, std::span<const float> f, double s2,
                std::span<float> gradient) const override {
    double sum = static_cast<double>(x.size()) * (constant_ + std::log(std::numbers::pi * nu_ * s2) / 2);
    for (std::size_t d = 0; d < x.size(); ++d) {
      const double error = f[d] - x[d];
      sum += (nu_ + 1) / 2 * std::log1p(error * error / (nu_ * s2));
      gradient[d] = static_cast<float>((nu_ + 1) * error / (nu_ * s2 + error * error));
    }
    return sum;
  }
  /// The second derivative is largest where the error is 0.
  double curvature(double s2) const override { return (nu_ + 1) / (nu_ * s2); }

 private:
  double nu_;
  double constant_;
};

/// Each of three binary features lights up eight inputs, and one cell in twenty is far off. The first feature
/// is the class.
ilsvm::Dataset spoilt_lights(unsigned seed) {
  constexpr int kRows = 400;
  std::mt19937 random(seed);
  std::normal_distribution<float> noise;
  ilsvm::Matrix<float> inputs(kRows, 24);
  ilsvm::Targets targets{.problem = ilsvm::Problem::multiclass, .values = {kRows, 1}, .classes = 2};
  for (int row = 0; row < kRows; ++row) {
    const auto bits = random();
    for (int input = 0; input < 24; ++input) {
      const float deviation = random() % 20 == 0 ? 4 : 0.2F;
      inputs(row, input) = (bits >> (input / 8) & 1 ? 1.0F : 0.0F) + deviation * noise(random);
    }
    targets.values(row, 0) = bits & 1 ? 1 : 0;
  }
  return {.rows = ilsvm::Rows(std::move(inputs)), .targets = std::move(targets)};
}

/// Prints the fit, and returns its noise variance. The cells that are not spoilt have 0.04.
double report(const char* likelihood, ilsvm::Method method, double least_accuracy) {
  const ilsvm::Options options{.preprocess = {.scale = ilsvm::Scale::none},
                               .model = {.append_inputs = false, .likelihood = likelihood},
                               .inference = {.method = method}};
  const auto [model, summary] = ilsvm::fit(spoilt_lights(1), options);
  const ilsvm::Dataset test = spoilt_lights(2);
  const double accuracy = ilsvm::evaluate(test.targets, model.predict(test.rows)).find("accuracy").value();
  const double noise = model.posterior().learned.at("noise_variance");
  std::printf("%s, %s: test accuracy %.3f with %td features, noise variance %.3f\n", likelihood,
              method == ilsvm::Method::amortized ? "amortized" : "mean field", accuracy,
              summary.active_features, noise);
  return accuracy >= least_accuracy ? noise : NAN;
}

}  // namespace

int main() {
  ilsvm::register_likelihood(
      "student-t",
      [](const ilsvm::LikelihoodSettings& settings) { return std::make_shared<StudentT>(settings); },
      {{"nu", 3}});
  for (const ilsvm::Method method : {ilsvm::Method::mean_field, ilsvm::Method::amortized}) {
    const double gaussian = report("gaussian", method, 0);
    if (!(report("student-t", method, 0.9) < gaussian)) return 1;
  }
}
