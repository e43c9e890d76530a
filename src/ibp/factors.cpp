#include "ibp/factors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ibp/conjugate_gradient.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// Estimated variances stay above this share of the mean square of X. Below it the sweep's single-precision
/// terms, which grow as 1 / s2, would lose the differences that decide psi.
constexpr double kLeastVarianceShare = 1e-4;
/// A tighter prior would pin the offset to the origin, and with it every feature to its present sign.
constexpr double kLeastOffsetShare = 1e-2;

constexpr Index kFeatureBlock = 128;

double inner_product(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void subtract_scaled(double scale, std::span<const double> source, std::span<double> target) {
  for (std::size_t i = 0; i < source.size(); ++i) target[i] -= scale * source[i];
}

}  // namespace

void LikelihoodTerms::linear(const Inputs& inputs, Range rows, View out) const {
  if (out.cols == 0) return;
  inputs.multiply(rows, loadings, out, zero_row);
  add_to_rows(1, shift, out);
}

Matrix<float> LikelihoodTerms::linear(const Inputs& inputs) const {
  Matrix<float> all = inputs.product(loadings);
  add_to_rows(1, shift, all);
  return all;
}

Factors::Factors(const FactorSettings& settings, const InputMoments& moments)
    : settings_(settings),
      dims_(moments.dims),
      mean_square_(moments.squares > 0 ? moments.squares / (moments.rows * moments.dims) : 1),
      origin_(moments.origin),
      noise_variance_(settings.noise_variance.value_or(mean_square_)),
      weight_variance_(settings.weight_variance.value_or(mean_square_)),
      mean_(0, std::ssize(moments.sum)),
      offset_(moments.sum.size()),
      offset_variance_(settings.offset ? mean_square_ / moments.rows : 0) {
  origin_.resize(offset_.size());
  offset_prior_variance_ = mean_square_ + squared_offset() / dims_;
}

/// The offset's prior acts as s2 / sb further rows, which lie at the origin and have no features.
double Factors::offset_weight(const Statistics& statistics) const {
  return statistics.inputs.weight + noise_variance_ / offset_prior_variance_;
}

std::vector<double> Factors::offset_without_features(const Statistics& statistics) const {
  std::vector<double> offset = statistics.inputs.sum;
  const double prior_rows = noise_variance_ / offset_prior_variance_;
  for (std::size_t d = 0; d < offset.size(); ++d) {
    offset[d] = (offset[d] + prior_rows * origin_[d]) / offset_weight(statistics);
  }
  return offset;
}

Matrix<double> Factors::normal_matrix(const Statistics& statistics) const {
  auto matrix = Matrix<double>::unset(statistics.features(), statistics.features());
  const std::vector<double> counts = statistics.counts();
  parallel_blocks(matrix.rows(), kFeatureBlock, [&](Range part) {
    for (Index k = part.begin; k < part.end; ++k) {
      std::ranges::copy(statistics.zz.row(k), matrix.row(k).begin());
      matrix(k, k) += noise_variance_ / weight_variance_;
      if (settings_.offset) subtract_scaled(counts[k] / offset_weight(statistics), counts, matrix.row(k));
    }
  });
  return matrix;
}

Matrix<double> Factors::normal_right(const Statistics& statistics) const {
  Matrix<double> right = statistics.zx;
  if (!settings_.offset) return right;
  const std::vector<double> centre = offset_without_features(statistics);
  for (Index k = 0; k < right.rows(); ++k) subtract_scaled(statistics.zz(k, k), centre, right.row(k));
  return right;
}

void Factors::update(const Statistics& statistics) {
  if (statistics.features() == 0) {
    mean_ = Matrix<double>(0, mean_.cols());
    second_moment_ = {};
  } else {
    mean_ = solve_positive_definite(normal_matrix(statistics), normal_right(statistics));
    second_moment_ = product(mean_, transpose(mean_));
  }
  finish_update(statistics);
}

void Factors::refine(const Statistics& statistics, Index steps) {
  if (statistics.features() == 0) return update(statistics);
  if (features() != statistics.features()) mean_ = Matrix<double>(statistics.features(), mean_.cols());
  approach_solution(normal_matrix(statistics), normal_right(statistics), mean_, steps);
  const Matrix<float> mean(mean_.view());
  const Matrix<float> products = product(mean, transposed(mean));
  if (second_moment_.rows() != features()) second_moment_ = Matrix<double>::unset(features(), features());
  parallel_blocks(features(), kFeatureBlock, [&](Range part) {
    std::copy_n(&products(part.begin, 0), part.size() * features(), &second_moment_(part.begin, 0));
  });
  finish_update(statistics);
}

/// Given Phi, and Phi Phi^T in second_moment_: v, b, s0 and s2.
void Factors::finish_update(const Statistics& statistics) {
  variances_.resize(features());
  for (Index k = 0; k < features(); ++k) {
    variances_[k] = 1 / (1 / weight_variance_ + statistics.zz(k, k) / noise_variance_);
    second_moment_(k, k) += dims_ * variances_[k];
  }
  if (settings_.offset) update_offset(statistics);
  const double least = kLeastVarianceShare * mean_square_;
  if (!settings_.weight_variance && features() > 0) {
    weight_variance_ = std::max(squared_weights() / (static_cast<double>(features()) * dims_), least);
  }
  if (!settings_.noise_variance) {
    noise_variance_ = std::max(squared_error(statistics) / (statistics.inputs.rows * dims_), least);
  }
}

void Factors::update_offset(const Statistics& statistics) {
  const double weight = offset_weight(statistics);
  offset_ = offset_without_features(statistics);
  for (Index k = 0; k < features(); ++k) subtract_scaled(statistics.zz(k, k) / weight, mean_.row(k), offset_);
  offset_variance_ = noise_variance_ / weight;
  offset_prior_variance_ = std::max(squared_offset() / dims_, kLeastOffsetShare * mean_square_);
}

/// E|b - origin|^2.
double Factors::squared_offset() const {
  std::vector<double> shift = offset_;
  subtract_scaled(1, origin_, shift);
  return inner_product(shift, shift) + dims_ * offset_variance_;
}

/// E|W|^2.
double Factors::squared_weights() const {
  double trace = 0;
  for (Index k = 0; k < features(); ++k) trace += second_moment_(k, k);
  return trace;
}

/// sum_n w_n E|x_n - b|^2.
double Factors::squared_error_without_features(const InputMoments& inputs) const {
  return inputs.squares - 2 * inner_product(offset_, inputs.sum) +
         inputs.weight * (inner_product(offset_, offset_) + dims_ * offset_variance_);
}

double Factors::squared_error(const Statistics& statistics) const {
  double error = squared_error_without_features(statistics.inputs) -
                 2 * inner_product(mean_.flat(), statistics.zx.flat()) +
                 inner_product(second_moment_.flat(), statistics.zz.flat());
  for (Index k = 0; k < features(); ++k)
    error += 2 * statistics.zz(k, k) * inner_product(mean_.row(k), offset_);
  return error;
}

double Factors::kl() const {
  double sum = squared_weights() / weight_variance_;
  for (const double variance : variances_) sum -= dims_ * (1 + std::log(variance / weight_variance_));
  if (settings_.offset) {
    sum += squared_offset() / offset_prior_variance_ -
           dims_ * (1 + std::log(offset_variance_ / offset_prior_variance_));
  }
  return sum / 2;
}

double Factors::likelihood_of_error(double error, const InputMoments& inputs) const {
  const double normaliser =
      inputs.rows * std::log(2 * std::numbers::pi * noise_variance_) - inputs.log_weight;
  return (error / noise_variance_ + dims_ * normaliser) / 2;
}

double Factors::likelihood(const Statistics& statistics) const {
  return likelihood_of_error(squared_error(statistics), statistics.inputs);
}

double Factors::likelihood_without_features(const InputMoments& inputs) const {
  return likelihood_of_error(squared_error_without_features(inputs), inputs);
}

LikelihoodTerms Factors::terms() const {
  const auto scaled = [precision = 1 / noise_variance_](double value) {
    return static_cast<float>(value * precision);
  };
  LikelihoodTerms terms{Matrix<float>(mean_.cols(), features()), std::vector<float>(features()),
                        Matrix<float>::unset(features(), features())};
  parallel_blocks(features(), kFeatureBlock, [&](Range part) {
    for (Index k = part.begin; k < part.end; ++k) {
      for (Index d = 0; d < mean_.cols(); ++d) terms.loadings(d, k) = scaled(mean_(k, d));
      terms.shift[k] = scaled(-inner_product(mean_.row(k), offset_));
      std::ranges::transform(second_moment_.row(k), terms.gram.row(k).begin(), scaled);
    }
  });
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
  state.put("offset_variance", offset_variance_);
  state.put("offset_prior_variance", offset_prior_variance_);
  return state;
}

void Factors::restore(const State& state) {
  noise_variance_ = state.number("noise_variance");
  weight_variance_ = state.number("weight_variance");
  mean_ = state.doubles("mean", State::kAnySize, mean_.cols());
  variances_ = state.double_vector("variances", features());
  second_moment_ = state.doubles("second_moment", features(), features());
  offset_ = state.double_vector("offset", mean_.cols());
  offset_variance_ = state.number("offset_variance");
  offset_prior_variance_ = state.number("offset_prior_variance");
}

}  // namespace ilsvm
