#include "inference/amortized/feature_block.hpp"

#include "inference/amortized/encoder.hpp"
#include "numeric/kernels.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

/// logit = product + c + r |x|.
struct Offsets {
  explicit Offsets(ConstView both)
      : constant(&both(SigmoidEncoder::kConstant, 0)), radial(&both(SigmoidEncoder::kRadial, 0)) {}
  ILSVM_INLINE float at(Index k, float length) const { return constant[k] + radial[k] * length; }

  const float* constant;
  const float* radial;
};

/// Turns products A^T x into z = psi + noise_scale * sqrt(psi (1 - psi)) * normal, and writes dz / dlogit.
/// With noise_scale 1, z has the mean and variance of q(z), and a score is a sum of many such terms.
ILSVM_VECTORIZED void draw_features(const Batch& batch, Index first, Offsets offsets, float noise_scale,
                                    View values, View gains) {
  for (Index i = 0; i < values.rows; ++i) {
    const bool noisy = i < batch.noisy_count();
    const float* normal = (noisy ? batch.noise(i) : batch.any_noise()) + first;
    const float scale = noisy ? noise_scale : 0;
    const float length = batch.lengths()[i];
    float* value = &values(i, 0);
    float* gain = &gains(i, 0);
#pragma omp simd
    for (Index k = 0; k < values.cols; ++k) {
      const float logit =
          simd::clamp(value[k] + offsets.at(k, length), -simd::kLargestLogit, simd::kLargestLogit);
      const float root_odds = simd::exp(-0.5F * logit);
      const float psi = 1 / (1 + root_odds * root_odds);
      const float deviation = root_odds * psi;
      const float noise = scale * normal[k] * deviation;
      value[k] = psi + noise;
      gain[k] = deviation * deviation + noise * (0.5F - psi);
    }
  }
}

ILSVM_VECTORIZED void infer_model_rows(const float* lengths, Offsets offsets, View logits, View gains,
                                       View psi) {
  for (Index i = 0; i < logits.rows; ++i) {
#pragma omp simd
    for (Index k = 0; k < logits.cols; ++k) {
      const float p = simd::sigmoid(logits(i, k) += offsets.at(k, lengths[i]));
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

/// Takes slopes in psi to slopes in the logit, and those to the gradient in c and r.
ILSVM_VECTORIZED void chain_through_sigmoid(const float* lengths, ConstView gains, View slopes,
                                            View offsets) {
  std::fill_n(offsets.data, 2 * offsets.cols, 0.0F);
  for (Index i = 0; i < slopes.rows; ++i) {
#pragma omp simd
    for (Index k = 0; k < slopes.cols; ++k) {
      const float slope = slopes(i, k) *= gains(i, k);
      offsets(SigmoidEncoder::kConstant, k) += slope;
      offsets(SigmoidEncoder::kRadial, k) += slope * lengths[i];
    }
  }
}

/// The first rows of a buffer that only ever grows.
View rows_of(Matrix<float>& buffer, Index rows, Index cols) {
  if (buffer.size() < rows * cols) buffer = Matrix<float>(rows + rows / 4, cols);
  return {buffer.data(), rows, cols, cols};
}

}  // namespace

FeatureBlock::FeatureBlock(Index first, Parameter encoder, Parameter offsets, Head head,
                           std::optional<Curves> curves)
    : encoder(std::move(encoder)),
      curves(std::move(curves)),
      offsets(std::move(offsets)),
      head(std::move(head)),
      first_(first) {
  if (this->curves) this->curves->update(this->encoder.value);
}

void FeatureBlock::forward(const StepContext& step, View model_psi) {
  const Range margin{0, std::ssize(step.batch.margin_rows())};
  const Range model{margin.end, step.batch.size()};
  const View values = rows_of(values_, step.batch.size(), features().size());
  const View gains = rows_of(gains_, values.rows, values.cols);
  step.batch.multiply(weights(), values);
  draw_features(step.batch, first_, Offsets(offsets.value), step.expected_loss ? 1 : 0,
                values.row_block(margin), gains.row_block(margin));
  infer_model_rows(step.batch.lengths() + model.begin, Offsets(offsets.value), values.row_block(model),
                   gains.row_block(model), model_psi.col_block(features()));
  scores_ = rows_of(score_buffer_, margin.size(), head.outputs());
  head.score(values.row_block(margin), step.task, scores_);
}

void FeatureBlock::keep(std::span<const Index> places, Index margin_rows, Index rows) {
  for (Matrix<float>* buffer : {&values_, &gains_})
    keep_rows(rows_of(*buffer, rows, features().size()), places, margin_rows);
}

BlockGradient FeatureBlock::backward(const StepContext& step, ConstView score_slopes, ConstView fields,
                                     float model_weight) {
  // A thread's blocks share this, which keeps its cache for the weights.
  thread_local Matrix<float> encoder_buffer;
  const Range margin{0, std::ssize(step.batch.margin_rows())};
  const Range model{margin.end, step.batch.size()};
  const View values = rows_of(values_, step.batch.size(), features().size());
  const View gradients = rows_of(encoder_buffer, step.batch.touched() + 2, values.cols);
  const View offset_gradient = gradients.row_block({0, 2});
  const View encoder_gradient = gradients.row_block({2, gradients.rows});

  const ConstView head_gradient =
      head.gradient(values.row_block(margin), score_slopes, step.task, step.prior_weight);
  const View slopes = values;  // the values are spent
  head.pull_back(score_slopes, step.task, slopes.row_block(margin));
  for (Index i = 0; i < step.feature_slopes.rows; ++i) {
    add_scaled(1, step.feature_slopes.col_block(features()).row(i),
               slopes.row(margin.end - step.feature_slopes.rows + i));
  }
  energy_slopes(values.row_block(model), fields.col_block(features()), model_weight, slopes.row_block(model));
  chain_through_sigmoid(step.batch.lengths(), rows_of(gains_, values.rows, values.cols), slopes,
                        offset_gradient);
  step.batch.multiply_transposed(slopes, encoder_gradient);
  if (curves) curves->pull_back(encoder.value, encoder_gradient);
  return {encoder_gradient, offset_gradient, head_gradient};
}

void FeatureBlock::descend(const Batch& batch, const BlockGradient& gradient, const StepRates& rates) {
  const double unit = adam_correction(++age);
  const auto step = [&](double rate, double decay) {
    return AdamStep{static_cast<float>(unit * rate), static_cast<float>(decay)};
  };
  batch.descend(encoder, gradient.encoder, step(rates.encoder, rates.decay));
  offsets.descend(gradient.offsets, step(rates.offset, 0));
  head.weights.descend(gradient.head, step(rates.head, rates.decay));
  if (!curves) return;
  constexpr double kSlotHaste = 3;  // a threshold has fewer rows to speak for it than a column
  curves->column_gates.descend(curves->column_gradient, step(rates.gate, rates.decay));
  curves->slot_gates.descend(curves->slot_gradient, step(kSlotHaste * rates.gate, kSlotHaste * rates.decay));
  curves->update(encoder.value);
}

}  // namespace ilsvm
