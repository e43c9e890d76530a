#include "inference/mean_field/ilsvm/births.hpp"

#include <cmath>
#include <numeric>

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

/// Products with R = X - Psi Phi, whose columns are centred.
struct ResidualProducts {
  Matrix<float> times(const Matrix<float>& directions) const {
    Matrix<float> scores = inputs.product(directions);
    if (psi.cols > 0) multiply(psi, product(mean, directions), scores, -1, 1);
    add_to_rows(-1, column_means(scores), scores);
    return scores;
  }

  /// For centred scores.
  Matrix<float> transposed_times(const Matrix<float>& scores) const {
    Matrix<float> directions(inputs.transposed_product(scores).view());
    if (psi.cols > 0) multiply(transposed(mean), product(transposed(psi), scores), directions, -1, 1);
    return directions;
  }

  const Inputs& inputs;
  ConstView psi;
  ConstView mean;
};

/// By subspace iteration on a sample of rows. The variances are those along unit directions.
Whitened leading_components(const FactorModel& model, Index count, Index seed) {
  constexpr int kPowerSteps = 2;
  constexpr Index kSampleRows = 8192;
  Random random(seed, "residual directions");
  const Index inputs = model.inputs->cols();
  Matrix<float> directions(inputs, std::min({count, inputs, model.psi.rows()}));
  random.fill_normal(directions.flat());

  const std::vector<Index> chosen = random.sample(model.psi.rows(), kSampleRows);
  const Inputs chosen_inputs = model.statistics.responses.select(chosen);
  const Matrix<float> chosen_psi = select_rows(model.psi, chosen);
  const Matrix<float> mean(model.factors.mean.view());
  const ResidualProducts sample{chosen_inputs, chosen_psi, mean};
  for (int step = 0; step < kPowerSteps; ++step) {
    const Matrix<float> scores = whiten(sample.times(directions)).columns;
    if (scores.cols() == 0) return {Matrix<float>(model.psi.rows(), 0), {}};
    directions = whiten(sample.transposed_times(scores)).columns;
  }
  Whitened components =
      whiten(ResidualProducts{model.statistics.responses, model.psi, mean}.times(directions));
  for (double& variance : components.variances) variance /= static_cast<double>(inputs);
  return components;
}

/// The last component above the edge of the Marchenko-Pastur law, for noise of the variance that is left.
Index rank_above_noise(std::span<const double> variances, const FactorModel& model) {
  const double rows = model.rows();
  const double dims = model.statistics.dims();
  const double edge = std::pow(1 + std::sqrt(dims / rows), 2);
  double left = model.factors.squared_error(model.statistics) / model.statistics.weight;
  Index rank = 0;
  for (Index k = 1; k <= std::ssize(variances); ++k) {
    const auto taken = static_cast<double>(k);
    if (taken >= std::min(dims, rows - 1)) break;
    left -= variances[k - 1];
    const double noise = left / ((dims - taken) * (1 - taken / rows));
    constexpr double kSafety = 1.1;
    if (variances[k - 1] > kSafety * edge * noise) rank = k;
  }
  return rank;
}

/// Standardised scores along random directions of X, shifted so that the cuts fall in different places.
void fill_random_cuts(const Whitened& components, Index seed, View out) {
  if (out.cols == 0) return;
  Random random(seed, "random cuts");
  if (components.variances.empty()) return fill(out, 0.5F);
  const double total = std::reduce(components.variances.begin(), components.variances.end());
  Matrix<float> directions(components.columns.cols(), out.cols);
  constexpr double kSlope = 4;
  for (Index j = 0; j < directions.rows(); ++j) {
    const double deviation = kSlope * std::sqrt(components.variances[j] / total);
    for (float& value : directions.row(j)) value = static_cast<float>(deviation * random.normal());
  }
  std::vector<float> offsets(out.cols);
  for (float& offset : offsets) offset = static_cast<float>(-kSlope * random.uniform());
  multiply(components.columns, directions, out);
  sigmoid_rows(out, offsets);
}

}  // namespace

Residual::Residual(const FactorModel& model, Index count, Index seed)
    : components_(leading_components(model, count, seed)),
      signal_rank_(rank_above_noise(components_.variances, model)),
      seed_(seed) {}

Matrix<float> Residual::features(Index count) const {
  const ConstView white = components_.columns;
  const Range principal{0, std::min(count, white.cols)};
  const Range signal{0, std::min(count, signal_rank_)};
  const std::optional<Matrix<float>> binary = binary_components(white.col_block(signal), seed_);
  auto psi = Matrix<float>::unset(white.rows, count);
  parallel_blocks(white.rows, Coupling::kBlockRows, [&](Range rows) {
    constexpr float kSlope = 2;
    const View out = psi.view().row_block(rows).col_block(principal);
    copy(white.row_block(rows).col_block(principal), out);
    if (binary) copy(binary->view().row_block(rows), out.col_block(signal));
    mat(out) *= kSlope;
    sigmoid_rows(out, std::vector<float>(out.cols));
  });
  fill_random_cuts(components_, seed_, psi.view().col_block({principal.end, count}));
  return psi;
}

}  // namespace ilsvm
