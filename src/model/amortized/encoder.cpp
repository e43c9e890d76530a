#include "model/amortized/encoder.hpp"

#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

std::shared_ptr<const FeatureMap> SigmoidEncoder::load(const State& state, Index inputs) {
  const Matrix<float>& weights = state.floats("weights", inputs);
  return std::make_shared<const SigmoidEncoder>(weights, state.floats("offsets", 2, weights.cols()));
}

SigmoidEncoder SigmoidEncoder::start(const Inputs& inputs, Index first, Index count, Index seed) {
  const double kLogitDeviation = 3;
  Random random(seed, "encoder start", first);
  SigmoidEncoder encoder(Matrix<float>(inputs.cols(), count), Matrix<float>(2, count));
  Matrix<float> anchors(count, inputs.cols());
  for (Index k = 0; k < count; ++k) inputs.read(random.below(inputs.rows()), anchors.row(k));
  transpose(anchors, encoder.weights);

  const Matrix<float> logits = inputs.select(random.sample(inputs.rows(), 512)).product(encoder.weights);
  std::vector<double> sums(count);
  std::vector<double> squares(count);
  for (Index i = 0; i < logits.rows(); ++i) {
    for (Index k = 0; k < count; ++k) {
      sums[k] += logits(i, k);
      squares[k] += static_cast<double>(logits(i, k)) * logits(i, k);
    }
  }
  std::vector<float> scales(count);
  for (Index k = 0; k < count; ++k) {
    const double mean = sums[k] / static_cast<double>(logits.rows());
    const double variance = squares[k] / static_cast<double>(logits.rows()) - mean * mean;
    scales[k] = static_cast<float>(variance > 1e-30 ? kLogitDeviation / std::sqrt(variance) : 0);
    const double threshold = 1 + 0.5 * (2 * random.uniform() - 1);
    encoder.offsets(kConstant, k) = static_cast<float>(-kLogitDeviation * threshold - mean * scales[k]);
  }
  for (Index d = 0; d < inputs.cols(); ++d) {
    for (Index k = 0; k < count; ++k) encoder.weights(d, k) *= scales[k];
  }
  return encoder;
}

void SigmoidEncoder::apply(const Inputs& inputs, Range rows, View out) const {
  inputs.multiply(rows, weights, out);
  const std::vector<double> norms = inputs.squared_norms(rows);
  for (Index i = 0; i < out.rows; ++i)
    add_scaled(static_cast<float>(std::sqrt(norms[i])), offsets.row(kRadial), out.row(i));
  sigmoid_rows(out, offsets.row(kConstant));
}

State SigmoidEncoder::state() const {
  State state;
  state.put("weights", weights);
  state.put("offsets", offsets);
  return state;
}

}  // namespace ilsvm
