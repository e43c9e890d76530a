#include "svm/design.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostPackedValues = Index{1} << 22;
constexpr Index kDesignBlock = 512;
constexpr Index kLanes = 16;

/// `count` is a multiple of kLanes. Adding the lanes pairwise keeps short rows quick.
ILSVM_VECTORIZED double padded_dot(const float* values, const double* weights, Index count) {
  std::array<double, kLanes> sums{};
  for (Index j = 0; j < count; j += kLanes) {
#pragma omp simd
    for (Index k = 0; k < kLanes; ++k) sums[k] += values[j + k] * weights[j + k];
  }
  for (Index k = 0; k < 8; ++k) sums[k] += sums[k + 8];
  for (Index k = 0; k < 4; ++k) sums[k] += sums[k + 4];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

ILSVM_VECTORIZED void padded_add(double scale, const float* values, double* weights, Index count) {
  for (Index j = 0; j < count; j += kLanes) {
#pragma omp simd
    for (Index k = 0; k < kLanes; ++k) weights[j + k] += scale * values[j + k];
  }
}

ILSVM_VECTORIZED void subtract_centre(std::span<const float> values, const float* centre, float* out) {
#pragma omp simd
  for (std::size_t j = 0; j < values.size(); ++j) out[j] = values[j] - centre[j];
}

/// Several running sums hide the latency of the additions.
double sparse_dot(const RowEntries& row, const double* weights) {
  constexpr Index kWays = 4;
  const Index count = std::ssize(row.values);
  std::array<double, kWays> sums{};
  Index j = 0;
  for (; j + kWays <= count; j += kWays) {
    for (Index k = 0; k < kWays; ++k) sums[k] += row.values[j + k] * weights[row.columns[j + k]];
  }
  for (; j < count; ++j) sums[0] += row.values[j] * weights[row.columns[j]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

void Design::assign(const Features& features, std::span<const float> latent_centre, double bias_feature) {
  features_ = features;
  latent_centre_.assign(latent_centre.begin(), latent_centre.end());
  latent_centre_.resize(features.latent.cols);
  bias_feature_ = bias_feature;
  dense_size_ = padded(dense_columns());
  const Index packed_rows = features.rows() * dense_size_ <= kMostPackedValues ? features.rows() : 0;
  if (packed_.rows() != packed_rows || packed_.cols() != dense_size_) packed_ = {packed_rows, dense_size_};
  rows_.assign(features.rows(), {});
  place_sparse_rows();
  parallel_blocks(features.rows(), kDesignBlock, [&](Range block) {
    Matrix<float> buffer(1, dense_size_);
    for (Index n = block.begin; n < block.end; ++n) prepare_row(n, buffer.data());
  });
}

void Design::place_sparse_rows() {
  mean_.clear();
  const Index stored = features_.sparse() ? features_.inputs->raw().stored_values() : 0;
  if (scaled_.size() != stored) scaled_ = Matrix<float>::unset(1, stored);
  if (!features_.sparse()) return;
  const Inputs& inputs = *features_.inputs;
  for (Index d = 0; d < inputs.cols(); ++d) mean_.push_back(inputs.centre()[d] * inputs.scale()[d]);
  mean_squared_norm_ = std::inner_product(mean_.begin(), mean_.end(), mean_.begin(), 0.0);
  std::size_t offset = 0;
  for (Index n = 0; n < inputs.rows(); ++n) {
    const auto columns = inputs.raw().row(n).columns;
    rows_[n].sparse = {scaled_.flat().subspan(offset, columns.size()), columns};
    offset += columns.size();
  }
}

void Design::prepare_row(Index n, float* buffer) {
  Row& row = rows_[n];
  if (packed_.rows() > 0) row.dense = buffer = packed_.row(n).data();
  const std::span dense(read_dense(n, buffer), dense_size_);
  row.squared_norm = ilsvm::dot(dense, dense) + bias_feature_ * bias_feature_;
  if (!features_.sparse()) return;
  const auto [values, columns] = features_.inputs->raw().row(n);
  float* scaled = scaled_.data() + (row.sparse.values.data() - scaled_.data());
  for (std::size_t j = 0; j < values.size(); ++j)
    scaled[j] = values[j] * features_.inputs->scale()[columns[j]];
  row.overlap = sparse_dot(row.sparse, mean_.data());
  row.squared_norm +=
      std::max(ilsvm::squared_norm(row.sparse.values) - 2 * row.overlap + mean_squared_norm_, 0.0);
}

const float* Design::read_dense(Index n, float* out) const {
  const Index latent = features_.latent.cols;
  if (latent > 0) subtract_centre(features_.latent.row(n), latent_centre_.data(), out);
  if (dense_columns() > latent) features_.inputs->read(n, {out + latent, out + dense_columns()});
  std::fill(out + dense_columns(), out + dense_size_, 0.0F);
  return out;
}

void Design::fetch(Index soon, Index later) const {
  __builtin_prefetch(&rows_[later]);
  const Row& row = rows_[soon];
  prefetch(row.sparse.values);
  prefetch(row.sparse.columns);
  if (packed_.rows() > 0) return prefetch(packed_.row(soon));
  prefetch(features_.latent.row(soon));
  if (dense_columns() > features_.latent.cols) prefetch(features_.inputs->raw().row(soon).values);
}

double Design::dot(const Row& row, const double* weights) const {
  const double* rest = weights + dense_size_;
  double sum = row.mass * bias_feature_ * rest[kBias];
  if (dense_size_ > 0) sum += padded_dot(row.dense, weights, dense_size_);
  if (mean_.empty()) return sum;
  return sum - row.mass * rest[kVDotM] + rest[kT] * (row.mass * mean_squared_norm_ - row.overlap) +
         sparse_dot(row.sparse, rest + kFirstSparse);
}

void Design::add(double scale, const Row& row, double* weights) const {
  double* rest = weights + dense_size_;
  rest[kBias] += scale * row.mass * bias_feature_;
  if (dense_size_ > 0) padded_add(scale, row.dense, weights, dense_size_);
  if (mean_.empty()) return;
  rest[kT] += scale * row.mass;
  rest[kVDotM] += scale * row.overlap;
  const auto [values, columns] = row.sparse;
  for (std::size_t j = 0; j < values.size(); ++j) rest[kFirstSparse + columns[j]] += scale * values[j];
}

void Design::Sum::add(double weight, const Row& row) {
  mass_ += weight * row.mass;
  padded_add(weight, row.dense, sums_.data(), std::ssize(sums_));
  for (std::size_t j = 0; j < row.sparse.values.size(); ++j)
    entries_[row.sparse.columns[j]] += weight * row.sparse.values[j];
}

void Design::Sum::finish() {
  dense_.assign(sums_.begin(), sums_.end());
  for (const auto& [column, value] : std::exchange(entries_, {})) {
    if (value == 0) continue;
    columns_.push_back(column);
    values_.push_back(static_cast<float>(value));
  }
  sums_ = std::vector<double>();
  overlap_ = sparse_dot({values_, columns_}, design_->mean_.data());
  const double centre = design_->mean_.empty() ? 0 : design_->mean_squared_norm_;
  squared_norm_ = ilsvm::squared_norm(dense_) + std::pow(mass_ * design_->bias_feature_, 2) +
                  std::max(ilsvm::squared_norm(values_) - 2 * mass_ * overlap_ + mass_ * mass_ * centre, 0.0);
}

double Design::sparse_weight(std::span<const double> weights, Index input) const {
  return weights[dense_size_ + kFirstSparse + input] - weights[dense_size_ + kT] * mean_[input];
}

double Design::squared_norm(std::span<const double> weights) const {
  const auto dense = weights.first(dense_size_ + kBias + 1);
  double sum = std::inner_product(dense.begin(), dense.end(), dense.begin(), 0.0);
  for (Index d = 0; d < std::ssize(mean_); ++d) sum += std::pow(sparse_weight(weights, d), 2);
  return sum;
}

void Design::adopt(std::span<double> weights) const {
  std::fill(weights.begin() + dense_columns(), weights.begin() + dense_size_, 0.0);
  const auto rest = weights.subspan(dense_size_);
  rest[kVDotM] = std::inner_product(mean_.begin(), mean_.end(), rest.begin() + kFirstSparse, 0.0);
}

float Design::write(std::span<const double> weights, std::span<float> out) const {
  const Index dense = dense_columns();
  for (Index k = 0; k < dense; ++k) out[k] = static_cast<float>(weights[k]);
  for (Index d = 0; d < std::ssize(mean_); ++d)
    out[dense + d] = static_cast<float>(sparse_weight(weights, d));
  const double at_centre =
      std::inner_product(latent_centre_.begin(), latent_centre_.end(), weights.begin(), 0.0);
  return static_cast<float>(bias_feature_ * weights[dense_size_ + kBias] - at_centre);
}

}  // namespace ilsvm
