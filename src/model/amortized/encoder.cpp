#include "model/amortized/encoder.hpp"

#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

std::shared_ptr<const FeatureMap> Encoder::load(const State& state, Index inputs) {
  const Matrix<float>& weights = state.floats("weights", inputs);
  return std::make_shared<const Encoder>(weights, state.float_vector("offset", weights.cols()));
}

Encoder Encoder::start(const Inputs& inputs, Index first, Index count, Index seed) {
  const double kLogitDeviation = 3;
  Random random(seed, "encoder start", first);
  Matrix<float> anchors(count, inputs.cols());
  for (Index k = 0; k < count; ++k) inputs.read(random.below(inputs.rows()), anchors.row(k));
  Encoder encoder(Matrix<float>(inputs.cols(), count), std::vector<float>(count));
  transpose(anchors, encoder.weights);

  const Matrix<float> logits = inputs.select(random.sample(inputs.rows(), 512)).product(encoder.weights);
  std::vector<double> sums(count);
  std::vector<double> squares(count);
  for (Index i = 0; i < logits.size(); ++i) {
    sums[i % count] += logits.data()[i];
    squares[i % count] += static_cast<double>(logits.data()[i]) * logits.data()[i];
  }
  std::vector<float> scales(count);
  for (Index k = 0; k < count; ++k) {
    const double mean = sums[k] / static_cast<double>(logits.rows());
    const double variance = squares[k] / static_cast<double>(logits.rows()) - mean * mean;
    scales[k] = static_cast<float>(variance > 1e-30 ? kLogitDeviation / std::sqrt(variance) : 0);
    const double threshold = 1 + 0.5 * (2 * random.uniform() - 1);
    encoder.offset[k] = static_cast<float>(-kLogitDeviation * threshold - mean * scales[k]);
  }
  for (Index i = 0; i < encoder.weights.size(); ++i) encoder.weights.data()[i] *= scales[i % count];
  return encoder;
}

void Encoder::apply(const Inputs& inputs, Range rows, View out) const {
  inputs.multiply(rows, weights, out);
  sigmoid_rows(out, offset);
}

State Encoder::state() const {
  State state;
  state.put("weights", weights);
  state.put("offset", offset);
  return state;
}

}  // namespace ilsvm
