#include "inference/amortized/head.hpp"

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"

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

}  // namespace

Head::Head(HeadShape shape, Index features)
    : weights(Matrix<float>((shape.tasks + 1) * shape.outputs, features)),
      shape_(shape),
      gradient_(weights.value) {}

void Head::score(ConstView features, std::span<const std::int32_t> task, View out) const {
  multiply(features, transposed(weights.value.view().row_block(common_rows())), out);
  for_own_weights(task, shape_.outputs, [&](Index i, Index output, Index own) {
    out(i, output) += dot(features.row(i), weights.value.row(own));
  });
}

void Head::pull_back(ConstView score_slopes, std::span<const std::int32_t> task, View out) const {
  multiply(score_slopes, weights.value.view().row_block(common_rows()), out);
  for_own_weights(task, shape_.outputs, [&](Index i, Index output, Index own) {
    add_scaled(score_slopes(i, output), weights.value.row(own), out.row(i));
  });
}

ConstView Head::gradient(ConstView features, ConstView score_slopes, std::span<const std::int32_t> task,
                         float prior_weight) {
  std::ranges::transform(weights.value.flat(), gradient_.data(), [=](float mu) { return prior_weight * mu; });
  if (shape_.common_variance > 0) {
    multiply(transposed(score_slopes), features, gradient_.view().row_block(common_rows()), 1,
             1 / shape_.common_variance);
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
