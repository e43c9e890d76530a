// Adds a loss, and uses it in each kind of model and in the finite solver.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ilsvm/finite_posterior.hpp>
#include <ilsvm/loss.hpp>
#include <ilsvm/metrics.hpp>
#include <ilsvm/model.hpp>

namespace {

/// A hinge with its corner rounded: r^2 / 2 from 0 to 1, and straight after that.
class SmoothHinge : public ilsvm::Loss {
 public:
  Kind kind() const override { return Kind::margin; }
  double value(double residual) const override {
    const double slope = derivative(residual);
    return slope * residual - slope * slope / 2;
  }
  double derivative(double residual) const override { return std::clamp(residual, 0.0, 1.0); }
  double conjugate(double dual) const override { return dual * dual / 2; }
};

/// Three clouds of points. Even and odd rows differ, so `first` picks a training or a test set.
ilsvm::Dataset clouds(int first) {
  constexpr int kRows = 300;
  constexpr int kInputs = 6;
  ilsvm::Matrix<float> inputs(kRows, kInputs);
  ilsvm::Targets targets{.problem = ilsvm::Problem::multiclass, .values = {kRows, 1}, .classes = 3};
  for (int row = 0; row < kRows; ++row) {
    targets.values(row, 0) = row % 3;
    for (int input = 0; input < kInputs; ++input) {
      const double scatter = std::sin((2 * row + first) * std::sqrt(input + 2.0));
      inputs(row, input) = static_cast<float>(scatter + (input % 3 == row % 3 ? 2 : 0));
    }
  }
  return {.rows = ilsvm::Rows(std::move(inputs)), .targets = std::move(targets)};
}

bool classifies_well(const char* name, ilsvm::ModelType type, ilsvm::Method method) {
  ilsvm::Options options;
  options.model.type = type;
  options.model.loss = "smooth-hinge";
  options.inference.method = method;
  const ilsvm::Model model = ilsvm::fit(clouds(0), options).model;
  const ilsvm::Dataset test = clouds(1);
  const double accuracy = ilsvm::evaluate(test.targets, model.predict(test.rows)).find("accuracy").value();
  std::printf("%s: test accuracy %.3f\n", name, accuracy);
  return accuracy > 0.9;
}

bool solves_exactly() {
  const ilsvm::Constraint margin{.values = {-1, 0.5},
                                 .relation = ilsvm::Constraint::Relation::at_least,
                                 .target = 1,
                                 .loss = ilsvm::make_loss("smooth-hinge")};
  const auto result = ilsvm::solve_posterior({.log_likelihood = {0, 0}, .constraints = {margin}});
  std::printf("two models: posterior %.3f and %.3f, gap %.0e\n", result.posterior[0], result.posterior[1],
              result.gap);
  return result.converged;
}

}  // namespace

int main() {
  ilsvm::register_loss("smooth-hinge",
                       [](const ilsvm::LossSettings&) { return std::make_shared<SmoothHinge>(); });
  using ilsvm::Method;
  using ilsvm::ModelType;
  const bool well = classifies_well("amortized iLSVM", ModelType::ilsvm, Method::amortized) &&
                    classifies_well("mean-field iLSVM", ModelType::ilsvm, Method::mean_field) &&
                    classifies_well("MT-iLSVM", ModelType::mt_ilsvm, Method::mean_field) && solves_exactly();
  return well ? 0 : 1;
}
