#include "inference/amortized/adam.hpp"

#include <cmath>

#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr float kMeanRate = 0.1F;
constexpr float kSquareRate = 0.01F;

ILSVM_VECTORIZED void adam_update(std::span<const float> gradient, AdamStep step, float* value, float* mean,
                                  float* square) {
#pragma omp simd
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    // The two small constants keep idle moments clear of subnormal numbers, which are slow.
    mean[i] += kMeanRate * (gradient[i] - mean[i]) + 1e-30F;
    square[i] += kSquareRate * (gradient[i] * gradient[i] - square[i]) + 1e-22F;
    value[i] -= step.size * mean[i] * simd::rough_inverse_root(square[i]) + step.decay * value[i];
  }
}

}  // namespace

double adam_correction(Index number) {
  const auto filled = [&](double moment_rate) {
    return 1 - std::pow(1 - moment_rate, static_cast<double>(number));
  };
  return std::sqrt(filled(kSquareRate)) / filled(kMeanRate);
}

Parameter::Parameter(Matrix<float> start)
    : value(std::move(start)), mean_(value.rows(), value.cols()), square_(value.rows(), value.cols()) {}

void Parameter::descend_from(Index first, std::span<const float> gradient, AdamStep step) {
  adam_update(gradient, step, value.data() + first, mean_.data() + first, square_.data() + first);
}

void Parameter::descend(ConstView gradient, AdamStep step) {
  descend_from(0, {gradient.data, static_cast<std::size_t>(value.size())}, step);
}

void Parameter::descend_rows(std::span<const std::int32_t> rows, ConstView gradient, AdamStep step) {
  constexpr Index kRowsAhead = 8;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    if (i + kRowsAhead < std::ssize(rows)) {
      for (const Matrix<float>* part : {&value, &mean_, &square_}) prefetch(part->row(rows[i + kRowsAhead]));
    }
    descend_from(rows[i] * value.cols(), gradient.row(i), step);
  }
}

State Parameter::state() const {
  State state;
  state.put("value", value);
  state.put("mean", mean_);
  state.put("square", square_);
  return state;
}

Parameter Parameter::load(const State& state, Index rows, Index cols) {
  Parameter loaded;
  loaded.value = state.floats("value", rows, cols);
  loaded.mean_ = state.floats("mean", rows, loaded.value.cols());
  loaded.square_ = state.floats("square", rows, loaded.value.cols());
  return loaded;
}

}  // namespace ilsvm
