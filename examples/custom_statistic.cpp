// Adds a statistic, the error of a prediction, and asks that a regression be unbiased in each of two groups.
#include <cmath>
#include <cstdio>
#include <ilsvm/model.hpp>
#include <ilsvm/statistic.hpp>

namespace {

/// prediction - target. It is linear in the scores, so the exact methods take it too.
class Residual : public ilsvm::Statistic {
 public:
  Traits traits() const override { return {.linear = true}; }
  void values(const ilsvm::StatisticBatch& batch, ilsvm::MatrixView<double> out) const override {
    for (ilsvm::Index i = 0; i < out.rows; ++i) out(i, 0) = batch.scores(i, 0) - batch.answers(i, 0);
  }
  void gradient(const ilsvm::StatisticBatch& /*batch*/, ilsvm::MatrixView<const double> weights,
                const ilsvm::StatisticGradient& out) const override {
    for (ilsvm::Index i = 0; i < weights.rows; ++i) out.scores(i, 0) = weights(i, 0);
  }
};

/// The second site's targets are 1 higher. The site is no input, and the second input only hints at it.
ilsvm::Dataset two_sites() {
  constexpr int kRows = 400;
  ilsvm::Matrix<float> inputs(kRows, 2);
  ilsvm::Targets targets{.problem = ilsvm::Problem::regression, .values = {kRows, 1}, .side = {{"site"}}};
  for (int row = 0; row < kRows; ++row) {
    const int site = row % 2;
    inputs(row, 0) = static_cast<float>(std::sin(row * std::sqrt(2.0)));
    inputs(row, 1) = static_cast<float>(site + std::sin(row * std::sqrt(3.0)));
    targets.values(row, 0) = inputs(row, 0) + static_cast<float>(site);
    targets.side[0].values.push_back(site);
  }
  return {.rows = ilsvm::Rows(std::move(inputs)), .targets = std::move(targets)};
}

bool removes_bias(const char* name, ilsvm::ModelType type) {
  const ilsvm::Dataset data = two_sites();
  const ilsvm::ConstraintOptions unbiased{
      .name = "unbiased", .of = "residual", .by = "site", .at_least = -0.05, .at_most = 0.05};
  ilsvm::Options options{.model = {.type = type}};
  const ilsvm::ConstraintValue before =
      ilsvm::measure_constraints(ilsvm::fit(data, options).model, data, {&unbiased, 1})[0];
  options.constraints = {unbiased};
  const ilsvm::ConstraintValue after = ilsvm::fit(data, options).summary.constraints[0].train;
  std::printf("%s: the worst bias falls from %.3f to %.3f\n", name, std::abs(before.value),
              std::abs(after.value));
  return !before.met && after.met;
}

}  // namespace

int main() {
  ilsvm::register_statistic("residual",
                            [](const ilsvm::StatisticSettings&) { return std::make_shared<Residual>(); });
  const bool well = removes_bias("amortized iLSVM", ilsvm::ModelType::ilsvm) &&
                    removes_bias("linear SVM", ilsvm::ModelType::svm);
  return well ? 0 : 1;
}
