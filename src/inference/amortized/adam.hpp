#pragma once

#include <cstdint>
#include <span>

#include "ilsvm/state.hpp"

namespace ilsvm {

struct AdamStep {
  float size = 0;
  float decay = 0;  ///< the share by which the values shrink (Loshchilov and Hutter 2019)
};

/// The factor on the size of step `number`, from 1, that corrects for moments that start at zero.
double adam_correction(Index number);

/// A matrix trained by Adam (Kingma and Ba 2015).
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
