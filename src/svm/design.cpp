#include "svm/design.hpp"

#include <array>
#include <numeric>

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

template <class T>
ILSVM_INLINE void prefetch_values(std::span<const T> values) {
  constexpr std::size_t kLine = 64 / sizeof(T);
  for (std::size_t j = 0; j < values.size(); j += kLine) __builtin_prefetch(values.data() + j);
}

}  // namespace

void Design::assign(const Features& features, std::span<const float> latent_centre, double bias_feature) {
  features_ = features;
  latent_centre_.assign(latent_centre.begin(), latent_centre.end());
  latent_centre_.resize(features.latent.cols);
  bias_feature_ = static_cast<float>(bias_feature);
  dense_size_ = padded(bias_position() + 1);
  const Index packed_rows = features.rows() * dense_size_ <= kMostPackedValues ? features.rows() : 0;
  if (packed_.rows() != packed_rows || packed_.cols() != dense_size_) packed_ = {packed_rows, dense_size_};
  scale_sparse_inputs();
  norms_.resize(features.rows());
  parallel_blocks(features.rows(), kDesignBlock, [&](Range block) {
    Matrix<float> buffer(1, dense_size_);
    for (Index n = block.begin; n < block.end; ++n) {
      measure_row(n, packed_rows > 0 ? packed_.row(n).data() : buffer.data());
    }
  });
}

void Design::scale_sparse_inputs() {
  mean_.clear();
  if (!features_.sparse()) return;
  const Inputs& inputs = *features_.inputs;
  for (Index d = 0; d < inputs.cols(); ++d) mean_.push_back(inputs.centre()[d] * inputs.scale()[d]);
  mean_squared_norm_ = std::inner_product(mean_.begin(), mean_.end(), mean_.begin(), 0.0);
  offsets_.assign(1, 0);
  for (Index n = 0; n < inputs.rows(); ++n) {
    offsets_.push_back(offsets_.back() + std::ssize(inputs.raw().row(n).values));
  }
  scaled_.resize(offsets_.back());
  overlaps_.resize(inputs.rows());
  parallel_blocks(inputs.rows(), kDesignBlock, [&](Range block) {
    for (Index n = block.begin; n < block.end; ++n) {
      const auto [values, columns] = inputs.raw().row(n);
      const auto scaled = std::span(scaled_).subspan(offsets_[n], values.size());
      for (std::size_t j = 0; j < values.size(); ++j) scaled[j] = values[j] * inputs.scale()[columns[j]];
      overlaps_[n] = sparse_dot({scaled, columns}, mean_.data());
    }
  });
}

void Design::measure_row(Index n, float* buffer) {
  read_dense(n, buffer);
  const std::span<const float> dense(buffer, dense_size_);
  norms_[n] = ilsvm::dot(dense, dense);
  if (!features_.sparse()) return;
  const auto scaled = std::span(scaled_).subspan(offsets_[n], offsets_[n + 1] - offsets_[n]);
  norms_[n] += std::max(ilsvm::squared_norm(scaled) - 2 * overlaps_[n] + mean_squared_norm_, 0.0);
}

void Design::read_dense(Index n, float* out) const {
  const Index latent = features_.latent.cols;
  if (latent > 0) subtract_centre(features_.latent.row(n), latent_centre_.data(), out);
  if (bias_position() > latent) features_.inputs->read(n, {out + latent, out + bias_position()});
  out[bias_position()] = bias_feature_;
  std::fill(out + bias_position() + 1, out + dense_size_, 0.0F);
}

Design::Row Design::row(Index n, float* buffer) const {
  if (packed_.rows() == 0) read_dense(n, buffer);
  Row row{.dense = packed_.rows() == 0 ? buffer : packed_.row(n).data(), .squared_norm = norms_[n]};
  if (features_.sparse()) {
    const auto columns = features_.inputs->raw().row(n).columns;
    row.sparse = {std::span(scaled_).subspan(offsets_[n], columns.size()), columns};
    row.overlap = overlaps_[n];
  }
  return row;
}

void Design::prefetch(Index n) const {
  __builtin_prefetch(&norms_[n]);
  if (packed_.rows() > 0) {
    prefetch_values(packed_.row(n));
  } else {
    prefetch_values(features_.latent.row(n));
    if (bias_position() > features_.latent.cols) prefetch_values(features_.inputs->raw().row(n).values);
  }
  if (!features_.sparse()) return;
  const auto columns = features_.inputs->raw().row(n).columns;
  prefetch_values(columns);
  prefetch_values(std::span(scaled_).subspan(offsets_[n], columns.size()));
  __builtin_prefetch(&overlaps_[n]);
}

double Design::dot(const Row& row, const double* weights) const {
  const double dense = padded_dot(row.dense, weights, dense_size_);
  if (mean_.empty()) return dense;
  const double t = weights[t_position()];
  const double v_dot_m = weights[t_position() + 1];
  return dense + sparse_dot(row.sparse, weights + dense_size_) - v_dot_m +
         t * (mean_squared_norm_ - row.overlap);
}

void Design::add(double scale, const Row& row, double* weights) const {
  padded_add(scale, row.dense, weights, dense_size_);
  if (mean_.empty()) return;
  double* v = weights + dense_size_;
  const auto [values, columns] = row.sparse;
  for (std::size_t j = 0; j < values.size(); ++j) v[columns[j]] += scale * values[j];
  weights[t_position()] += scale;
  weights[t_position() + 1] += scale * row.overlap;
}

double Design::squared_norm(std::span<const double> weights) const {
  double sum = std::inner_product(weights.begin(), weights.begin() + dense_size_, weights.begin(), 0.0);
  for (Index d = 0; d < std::ssize(mean_); ++d) {
    const double weight = weights[dense_size_ + d] - weights[t_position()] * mean_[d];
    sum += weight * weight;
  }
  return sum;
}

void Design::adopt(std::span<double> weights) const {
  if (mean_.empty()) return;
  weights[t_position() + 1] =
      std::inner_product(mean_.begin(), mean_.end(), weights.begin() + dense_size_, 0.0);
}

float Design::write(std::span<const double> weights, std::span<float> out) const {
  const Index dense = bias_position();
  for (Index k = 0; k < dense; ++k) out[k] = static_cast<float>(weights[k]);
  for (Index d = 0; d < std::ssize(mean_); ++d) {
    out[dense + d] = static_cast<float>(weights[dense_size_ + d] - weights[t_position()] * mean_[d]);
  }
  const double at_centre =
      std::inner_product(latent_centre_.begin(), latent_centre_.end(), weights.begin(), 0.0);
  return static_cast<float>(bias_feature_ * weights[dense] - at_centre);
}

}  // namespace ilsvm
