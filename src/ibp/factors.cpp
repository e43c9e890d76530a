#include "ibp/factors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ibp/conjugate_gradient.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// Estimated variances stay above this share of the mean square of X. Below it the sweep's single-precision
/// terms, which grow as 1 / s2, would lose the differences that decide psi.
constexpr double kLeastVarianceShare = 1e-4;

double inner_product(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

NormalEquations normal_equations(const Statistics& statistics, double ridge, bool offset) {
  NormalEquations equations{statistics.zz, statistics.zx};
  const std::vector<double> counts = statistics.counts();
  for (Index k = 0; k < statistics.features(); ++k) {
    equations.matrix(k, k) += ridge;
    if (!offset) continue;
    const double share = counts[k] / statistics.inputs.weight;
    for (Index j = 0; j < statistics.features(); ++j) equations.matrix(k, j) -= share * counts[j];
    for (Index d = 0; d < statistics.zx.cols(); ++d)
      equations.right(k, d) -= share * statistics.inputs.sum[d];
  }
  return equations;
}

void LikelihoodTerms::linear(const Inputs& inputs, Range rows, View out) const {
  if (out.cols == 0) return;
  inputs.multiply(rows, loadings, out);
  add_to_rows(1, shift, out);
}

Factors::Factors(const FactorSettings& settings, const InputMoments& moments)
    : settings_(settings),
      dims_(moments.dims),
      mean_(0, std::ssize(moments.sum)),
      offset_(moments.sum.size()) {
  const double mean_square = moments.squares > 0 ? moments.squares / (moments.rows * moments.dims) : 1;
  least_variance_ = kLeastVarianceShare * mean_square;
  noise_variance_ = settings.noise_variance.value_or(mean_square);
  weight_variance_ = settings.weight_variance.value_or(mean_square);
}

void Factors::update(const Statistics& statistics) {
  const auto [matrix, right] = normal_equations(statistics, ridge(), settings_.offset);
  const bool empty = statistics.features() == 0;
  mean_ = empty ? right : solve_positive_definite(matrix, right);
  second_moment_ = empty ? matrix : product(mean_, transpose(mean_));
  finish_update(statistics);
}

void Factors::refine(const Statistics& statistics, Index steps) {
  if (statistics.features() == 0) return update(statistics);
  const auto [matrix, right] = normal_equations(statistics, ridge(), settings_.offset);
  if (features() != statistics.features()) mean_ = Matrix<double>(right.rows(), right.cols());
  approach_solution(matrix, right, mean_, steps);
  const Matrix<float> mean(mean_.view());
  second_moment_ = Matrix<double>(product(mean, transposed(mean)).view());
  finish_update(statistics);
}

/// Given Phi, and Phi Phi^T in second_moment_: v, b, s0 and s2.
void Factors::finish_update(const Statistics& statistics) {
  variances_.resize(features());
  for (Index k = 0; k < features(); ++k) {
    variances_[k] = 1 / (1 / weight_variance_ + statistics.zz(k, k) / noise_variance_);
    second_moment_(k, k) += dims_ * variances_[k];
  }
  if (settings_.offset) {
    offset_ = statistics.inputs.sum;
    for (Index k = 0; k < features(); ++k) {
      for (Index d = 0; d < mean_.cols(); ++d) offset_[d] -= statistics.zz(k, k) * mean_(k, d);
    }
    for (double& value : offset_) value /= statistics.inputs.weight;
  }
  if (!settings_.weight_variance && features() > 0) {
    weight_variance_ =
        std::max(squared_weights() / (static_cast<double>(features()) * dims_), least_variance_);
  }
  if (!settings_.noise_variance) {
    noise_variance_ = std::max(squared_error(statistics) / (statistics.inputs.rows * dims_), least_variance_);
  }
}

/// E|W|^2.
double Factors::squared_weights() const {
  double trace = 0;
  for (Index k = 0; k < features(); ++k) trace += second_moment_(k, k);
  return trace;
}

/// sum_n w_n E|x_n - b - W^T z_n|^2.
double Factors::squared_error(const Statistics& statistics) const {
  const InputMoments& inputs = statistics.inputs;
  double error = inputs.squares - 2 * inner_product(offset_, inputs.sum) +
                 inputs.weight * inner_product(offset_, offset_) -
                 2 * inner_product(mean_.flat(), statistics.zx.flat()) +
                 inner_product(second_moment_.flat(), statistics.zz.flat());
  for (Index k = 0; k < features(); ++k)
    error += 2 * statistics.zz(k, k) * inner_product(mean_.row(k), offset_);
  return error;
}

double Factors::kl() const {
  double sum = squared_weights() / weight_variance_;
  for (const double variance : variances_) sum -= dims_ * (1 + std::log(variance / weight_variance_));
  return sum / 2;
}

double Factors::likelihood(const Statistics& statistics) const {
  const InputMoments& inputs = statistics.inputs;
  const double normaliser =
      inputs.rows * std::log(2 * std::numbers::pi * noise_variance_) - inputs.log_weight;
  return (squared_error(statistics) / noise_variance_ + dims_ * normaliser) / 2;
}

LikelihoodTerms Factors::terms() const {
  const auto scaled = [precision = 1 / noise_variance_](double value) {
    return static_cast<float>(value * precision);
  };
  LikelihoodTerms terms{Matrix<float>(mean_.cols(), features()), std::vector<float>(features()),
                        Matrix<float>(features(), features())};
  for (Index k = 0; k < features(); ++k) {
    for (Index d = 0; d < mean_.cols(); ++d) terms.loadings(d, k) = scaled(mean_(k, d));
    terms.shift[k] = scaled(-inner_product(mean_.row(k), offset_));
  }
  std::ranges::transform(second_moment_.flat(), terms.gram.data(), scaled);
  return terms;
}

State Factors::state() const {
  State state;
  state.put("noise_variance", noise_variance_);
  state.put("weight_variance", weight_variance_);
  state.put("mean", mean_);
  state.put("variances", std::span<const double>(variances_));
  state.put("second_moment", second_moment_);
  state.put("offset", std::span<const double>(offset_));
  return state;
}

void Factors::restore(const State& state) {
  noise_variance_ = state.number("noise_variance");
  weight_variance_ = state.number("weight_variance");
  mean_ = state.doubles("mean", State::kAnySize, mean_.cols());
  variances_ = state.double_vector("variances", features());
  second_moment_ = state.doubles("second_moment", features(), features());
  offset_ = state.double_vector("offset", mean_.cols());
}

}  // namespace ilsvm
