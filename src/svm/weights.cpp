#include "svm/weights.hpp"

namespace ilsvm {

Weights::Weights(const Design& design, Shape shape, Matrix<double> anchors, double gain)
    : design_(design), shape_(shape), gain_(gain), anchors_(std::move(anchors)), values_(anchors_) {
  for (Index i = 0; i < values_.rows(); ++i) {
    const double held = 1 - pace(i, gain_);
    for (double& value : values_.row(i)) value *= held;
  }
}

void Weights::advance(double gain) {
  constexpr double kRecency = 3;
  const double share = kRecency / (kRecency + static_cast<double>(averaged_++));
  for (Index i = 0; i < values_.rows(); ++i) {
    const double onward = pace(i, gain) * (1 / pace(i, gain_) - 1);
    const auto anchor = anchors_.row(i);
    const auto value = values_.row(i);
    const auto mean = mean_.row(i);
    for (std::size_t j = 0; j < value.size(); ++j) {
      const double moved = value[j] - anchor[j];
      mean[j] += share * (value[j] - mean[j]);
      anchor[j] = value[j];
      value[j] += onward * moved;
    }
  }
  gain_ = gain;
}

void Weights::restart_mean() {
  mean_ = values_;
  averaged_ = 0;
}

double Weights::penalty(const Matrix<double>& vectors) const {
  double sum = 0;
  for (Index i = 0; i < vectors.rows(); ++i) sum += design_.squared_norm(vectors.row(i)) / (2 * variance(i));
  return sum;
}

double Weights::dual_penalty() const {
  std::vector<double> undamped(values_.cols());
  double sum = 0;
  for (Index i = 0; i < values_.rows(); ++i) {
    const double reach = 1 / pace(i, gain_);
    for (Index j = 0; j < values_.cols(); ++j)
      undamped[j] = anchors_(i, j) + reach * (values_(i, j) - anchors_(i, j));
    sum += design_.squared_norm(undamped) / (2 * variance(i));
  }
  return sum;
}

}  // namespace ilsvm
