#pragma once

#include "data/tails.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// Which inputs are taken as missing: those within the span of the training rows' wild values, on one side of
/// their column, and codes that lie far outside the training range. Any other value is extrapolation.
class WildMask {
 public:
  /// Masks nothing.
  WildMask() = default;
  explicit WildMask(const Tails& tails);

  bool has_spans() const { return spans_.rows() > 0; }
  /// `far` says whether the value lies far outside the training range.
  bool masks(Index column, float value, bool far) const;

  State state() const;
  static WildMask load(const State& state, Index columns);

 private:
  bool active_ = false;
  /// For each column, the ends of its low span and of its high one. Empty if training had no wild value.
  Matrix<float> spans_;
};

}  // namespace ilsvm
