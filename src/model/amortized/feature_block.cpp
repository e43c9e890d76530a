#include "model/amortized/feature_block.hpp"

#include "numeric/kernels.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

/// Turns products A^T x into z = psi + noise_scale * sqrt(psi (1 - psi)) * normal, and writes dz / dlogit.
/// With noise_scale 1, z has the mean and variance of q(z), and a score is a sum of many such terms.
ILSVM_VECTORIZED void draw_features(const Batch& batch, Index first, const float* offset, float noise_scale,
                                    View values, View gains) {
  for (Index i = 0; i < values.rows; ++i) {
    const float* normal = batch.noise(i) + first;
    float* value = &values(i, 0);
    float* gain = &gains(i, 0);
#pragma omp simd
    for (Index k = 0; k < values.cols; ++k) {
      const float logit = simd::clamp(value[k] + offset[k], -simd::kLargestLogit, simd::kLargestLogit);
      const float root_odds = simd::exp(-0.5F * logit);
      const float psi = 1 / (1 + root_odds * root_odds);
      const float deviation = root_odds * psi;
      const float noise = noise_scale * normal[k] * deviation;
      value[k] = psi + noise;
      gain[k] = deviation * deviation + noise * (0.5F - psi);
    }
  }
}

ILSVM_VECTORIZED void infer_model_rows(const float* offset, View logits, View gains, View psi) {
  for (Index i = 0; i < logits.rows; ++i) {
#pragma omp simd
    for (Index k = 0; k < logits.cols; ++k) {
      const float p = simd::sigmoid(logits(i, k) += offset[k]);
      psi(i, k) = p;
      gains(i, k) = p * (1 - p);
    }
  }
}

/// dE / dpsi = logit - field.
ILSVM_VECTORIZED void energy_slopes(ConstView logits, ConstView fields, float weight, View slopes) {
  for (Index i = 0; i < logits.rows; ++i) {
#pragma omp simd
    for (Index k = 0; k < logits.cols; ++k) slopes(i, k) = weight * (logits(i, k) - fields(i, k));
  }
}

/// Takes slopes in psi to slopes in the logit, and sums those over the rows.
ILSVM_VECTORIZED void chain_through_sigmoid(ConstView gains, View slopes, float* sums) {
  std::fill_n(sums, slopes.cols, 0.0F);
  for (Index i = 0; i < slopes.rows; ++i) {
#pragma omp simd
    for (Index k = 0; k < slopes.cols; ++k) sums[k] += slopes(i, k) *= gains(i, k);
  }
}

/// The first rows of a buffer that only ever grows.
View rows_of(Matrix<float>& buffer, Index rows, Index cols) {
  if (buffer.size() < rows * cols) buffer = Matrix<float>(rows + rows / 4, cols);
  return {buffer.data(), rows, cols, cols};
}

}  // namespace

FeatureBlock::FeatureBlock(Index first, Parameter encoder, Parameter offset, Head head)
    : encoder(std::move(encoder)), offset(std::move(offset)), head(std::move(head)), first_(first) {}

void FeatureBlock::forward(const StepContext& step, View model_psi) {
  const Range margin{0, std::ssize(step.batch.margin_rows())};
  const Range model{margin.end, step.batch.size()};
  const View values = rows_of(values_, step.batch.size(), features().size());
  const View gains = rows_of(gains_, values.rows, values.cols);
  step.batch.multiply(encoder.value, values);
  draw_features(step.batch, first_, offset.value.data(), step.expected_loss ? 1 : 0, values.row_block(margin),
                gains.row_block(margin));
  infer_model_rows(offset.value.data(), values.row_block(model), gains.row_block(model),
                   model_psi.col_block(features()));
  scores_ = rows_of(score_buffer_, margin.size(), head.outputs());
  head.score(values.row_block(margin), step.task, scores_);
}

BlockGradient FeatureBlock::backward(const StepContext& step, ConstView score_slopes, ConstView fields,
                                     float model_weight) {
  // A thread's blocks share this, which keeps its cache for the weights.
  thread_local Matrix<float> encoder_buffer;
  const Range margin{0, std::ssize(step.batch.margin_rows())};
  const Range model{margin.end, step.batch.size()};
  const View values = rows_of(values_, step.batch.size(), features().size());
  const View gradients = rows_of(encoder_buffer, step.batch.touched() + 1, values.cols);
  const View offset_gradient = gradients.row_block({0, 1});
  const View encoder_gradient = gradients.row_block({1, gradients.rows});

  const ConstView head_gradient =
      head.gradient(values.row_block(margin), score_slopes, step.task, step.prior_weight);
  const View slopes = values;  // the values are spent
  head.pull_back(score_slopes, step.task, slopes.row_block(margin));
  energy_slopes(values.row_block(model), fields.col_block(features()), model_weight, slopes.row_block(model));
  chain_through_sigmoid(rows_of(gains_, values.rows, values.cols), slopes, offset_gradient.data);
  step.batch.multiply_transposed(slopes, encoder_gradient);
  return {encoder_gradient, offset_gradient, head_gradient};
}

}  // namespace ilsvm
