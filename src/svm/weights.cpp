#include "svm/weights.hpp"

namespace ilsvm {

Weights::Weights(const Design& design, Shape shape, Matrix<double> anchors, double own_gain)
    : design_(design),
      shape_(shape),
      gain_(own_gain),
      most_common_(1),
      anchors_(std::move(anchors)),
      values_(anchors_) {
  for (Index i = 0; i < values_.rows(); ++i) {
    const double held = 1 - gain(i, gain_) / variance(i);
    for (double& value : values_.row(i)) value *= held;
  }
}

void Weights::advance(double own_gain) {
  for (Index i = 0; i < values_.rows(); ++i) {
    const double before = gain(i, gain_) / variance(i);
    const double after = gain(i, own_gain) / variance(i);
    if (before == 1 && after == 1) continue;
    const double onward = after * (1 / before - 1);
    const auto anchor = anchors_.row(i);
    const auto value = values_.row(i);
    for (std::size_t j = 0; j < value.size(); ++j) {
      const double moved = value[j] - anchor[j];
      anchor[j] = value[j];
      value[j] += onward * moved;
    }
  }
  gain_ = own_gain;
}

double Weights::penalty(const Matrix<double>& vectors) const {
  double sum = 0;
  for (Index i = 0; i < vectors.rows(); ++i) sum += design_.squared_norm(vectors.row(i)) / (2 * variance(i));
  return sum;
}

double Weights::dual_penalty() const {
  Matrix<double> undamped = values_;
  for (Index i = 0; i < undamped.rows(); ++i) {
    const double onward = variance(i) / gain(i, gain_) - 1;
    for (Index j = 0; j < undamped.cols(); ++j) undamped(i, j) += onward * (values_(i, j) - anchors_(i, j));
  }
  return penalty(undamped);
}

}  // namespace ilsvm
