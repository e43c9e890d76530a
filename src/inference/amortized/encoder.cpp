#include "inference/amortized/encoder.hpp"

#include <numeric>

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/product.hpp"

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

SigmoidEncoder SigmoidEncoder::start(const Inputs& inputs, Matrix<float> curves,
                                     std::shared_ptr<const Knots> knots, Random& random) {
  const Index count = curves.cols();
  SigmoidEncoder encoder(std::move(curves), Matrix<float>(2, count), std::move(knots));
  std::vector<Index> anchors(count);
  for (Index& row : anchors) row = random.below(inputs.rows());
  Matrix<float> logits(count, count);
  encoder.look_up(inputs.select(anchors), {0, count}, logits);
  for (Index k = 0; k < count; ++k) encoder.offsets(kConstant, k) = -logits(k, k) - 1;
  return encoder;
}

void SigmoidEncoder::look_up(const Inputs& inputs, Range rows, View out) const {
  auto places = Matrix<float>::unset(rows.size(), std::ssize(knots->columns()));
  knots->locate(inputs, rows, places);
  std::vector<Index> all(rows.size());
  std::ranges::iota(all, 0);
  knots->multiply(places, all, weights, out);
}

void SigmoidEncoder::apply(const Inputs& inputs, Range rows, View out) const {
  if (knots) {
    look_up(inputs, rows, out);
  } else {
    inputs.multiply(rows, weights, out);
    const std::vector<double> norms = inputs.squared_norms(rows);
    for (Index i = 0; i < out.rows; ++i)
      add_scaled(static_cast<float>(std::sqrt(norms[i])), offsets.row(kRadial), out.row(i));
  }
  sigmoid_rows(out, offsets.row(kConstant));
}

std::shared_ptr<const FeatureMap> SigmoidEncoder::shifted(float log_odds) const {
  auto moved = std::make_shared<SigmoidEncoder>(*this);
  vec(moved->offsets.row(kConstant)).array() += log_odds;
  return moved;
}

SigmoidEncoder SigmoidEncoder::load(const State& state, Index inputs) {
  std::shared_ptr<const Knots> knots;
  if (state.has("knots.marks"))
    knots = std::make_shared<const Knots>(Knots::load(state.part("knots"), inputs));
  const Matrix<float>& weights = state.floats("weights", knots ? knots->slots() : inputs);
  return {weights, state.floats("offsets", 2, weights.cols()), knots};
}

State SigmoidEncoder::state() const {
  State state;
  state.put("weights", weights);
  state.put("offsets", offsets);
  if (knots) state.put("knots", knots->state());
  return state;
}

}  // namespace ilsvm
