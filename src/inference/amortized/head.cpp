#include "inference/amortized/head.hpp"

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

/// Calls visit(row, output, the row of the task's own weights for that output).
template <class Visit>
void for_own_weights(std::span<const std::int32_t> task, Index outputs, const Visit& visit) {
  for (Index i = 0; i < std::ssize(task); ++i) {
    for (Index output = 0; task[i] >= 0 && output < outputs; ++output)
      visit(i, output, task[i] * outputs + output);
  }
}

// With few outputs, a matrix product spends longer arranging its factors than multiplying them.
bool is_thin(ConstView weights) { return weights.rows > 0 && weights.rows <= 4; }

/// out = features weights^T
ILSVM_VECTORIZED void thin_scores(ConstView features, ConstView weights, View out) {
  for (Index i = 0; i < out.rows; ++i) {
    for (Index output = 0; output < out.cols; ++output) {
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index k = 0; k < features.cols; ++k) sum += features(i, k) * weights(output, k);
      out(i, output) = sum;
    }
  }
}

/// out = slopes weights
ILSVM_VECTORIZED void thin_pull_back(ConstView slopes, ConstView weights, View out) {
  for (Index i = 0; i < out.rows; ++i) {
    const float first = slopes(i, 0);
#pragma omp simd
    for (Index k = 0; k < out.cols; ++k) out(i, k) = first * weights(0, k);
    for (Index output = 1; output < slopes.cols; ++output)
      simd::add_scaled(slopes(i, output), &weights(output, 0), &out(i, 0), out.cols);
  }
}

/// out += slopes^T features
ILSVM_VECTORIZED void thin_gradient(ConstView slopes, ConstView features, View out) {
  for (Index i = 0; i < slopes.rows; ++i) {
    for (Index output = 0; output < slopes.cols; ++output)
      simd::add_scaled(slopes(i, output), &features(i, 0), &out(output, 0), out.cols);
  }
}

}  // namespace

Head::Head(HeadShape shape, Index features)
    : weights(Matrix<float>((shape.tasks + 1) * shape.outputs, features)),
      shape_(shape),
      gradient_(weights.value) {}

void Head::score(ConstView features, std::span<const std::int32_t> task, View out) const {
  const ConstView common = weights.value.view().row_block(common_rows());
  is_thin(common) ? thin_scores(features, common, out) : multiply(features, transposed(common), out);
  for_own_weights(task, shape_.outputs, [&](Index i, Index output, Index own) {
    out(i, output) += dot(features.row(i), weights.value.row(own));
  });
}

void Head::pull_back(ConstView score_slopes, std::span<const std::int32_t> task, View out) const {
  const ConstView common = weights.value.view().row_block(common_rows());
  is_thin(common) ? thin_pull_back(score_slopes, common, out) : multiply(score_slopes, common, out);
  for_own_weights(task, shape_.outputs, [&](Index i, Index output, Index own) {
    add_scaled(score_slopes(i, output), weights.value.row(own), out.row(i));
  });
}

ConstView Head::gradient(ConstView features, ConstView score_slopes, std::span<const std::int32_t> task,
                         float prior_weight) {
  std::ranges::transform(weights.value.flat(), gradient_.data(), [=](float mu) { return prior_weight * mu; });
  if (shape_.common_variance > 0) {
    const View common = gradient_.view().row_block(common_rows());
    for (float& value : std::span(common.data, common.rows * common.cols)) value /= shape_.common_variance;
    is_thin(common) ? thin_gradient(score_slopes, features, common)
                    : multiply(transposed(score_slopes), features, common, 1, 1);
  }
  for_own_weights(task, shape_.outputs, [&](Index i, Index output, Index own) {
    add_scaled(score_slopes(i, output), features.row(i), gradient_.row(own));
  });
  return gradient_;
}

double Head::prior_term() const {
  const auto all = weights.value.flat();
  const Index own = common_rows().begin * weights.value.cols();
  const double common =
      shape_.common_variance > 0 ? squared_norm(all.subspan(own)) / shape_.common_variance : 0;
  return (squared_norm(all.first(own)) + common) / 2;
}

void Head::write(View out) const {
  copy(weights.value, out);
  for (Index row = 0; row < common_rows().begin; ++row) {
    add_scaled(1, weights.value.row(common_rows().begin + row % shape_.outputs), out.row(row));
  }
}

}  // namespace ilsvm
