#pragma once

#include <span>

#include "ilsvm/state.hpp"

namespace ilsvm {

struct AdamStep {
  float size = 0;
  float decay = 0;  ///< the share of each value to remove

  /// Step `number`, from 1, of the given rate, corrected for moments that start at zero.
  static AdamStep at(Index number, double rate, double decay = 0);
};

/// A matrix trained by Adam (Kingma and Ba 2015), with decoupled weight decay.
class Parameter {
 public:
  Parameter() = default;
  explicit Parameter(Matrix<float> start);

  void descend(ConstView gradient, AdamStep step);
  /// Steps only the given rows, whose gradients are the rows of `gradient`.
  void descend_rows(std::span<const std::int32_t> rows, ConstView gradient, AdamStep step);

  State state() const;
  static Parameter load(const State& state, Index rows, Index cols = State::kAnySize);

  Matrix<float> value;

 private:
  void descend_from(Index first, std::span<const float> gradient, AdamStep step);

  Matrix<float> mean_;
  Matrix<float> square_;
};

}  // namespace ilsvm
