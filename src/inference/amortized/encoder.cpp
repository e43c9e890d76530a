#include "inference/amortized/encoder.hpp"

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

SigmoidEncoder SigmoidEncoder::start(const Inputs& inputs, Index first, Index count, Index seed) {
  const double kLogitDeviation = 3;
  Random random(seed, "encoder start", first);
  SigmoidEncoder encoder(Matrix<float>(inputs.cols(), count), Matrix<float>(2, count));
  Matrix<float> anchors(count, inputs.cols());
  for (Index k = 0; k < count; ++k) inputs.read(random.below(inputs.rows()), anchors.row(k));
  transpose(anchors, encoder.weights);

  const Matrix<float> logits = inputs.select(random.sample(inputs.rows(), 512)).product(encoder.weights);
  const Eigen::ArrayXXd values = mat(logits).cast<double>();
  const Eigen::ArrayXd mean = values.colwise().mean();
  const Eigen::ArrayXd variance = values.square().colwise().mean().transpose() - mean.square();
  const Eigen::ArrayXf scale = (variance > 1e-30).select(kLogitDeviation / variance.sqrt(), 0).cast<float>();
  mat(encoder.weights).array().rowwise() *= scale.transpose();
  for (Index k = 0; k < count; ++k) {
    const double threshold = 0.5 + random.uniform();
    encoder.offsets(kConstant, k) = static_cast<float>(-kLogitDeviation * threshold - mean[k] * scale[k]);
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
