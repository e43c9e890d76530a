#pragma once

#include <vector>

#include "data/inputs.hpp"
#include "data/repair.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// Raises to a power, imputes, centres, scales and projects rows, by constants taken from the training rows.
class Preprocessor {
 public:
  Preprocessor() = default;
  /// An empty `scale` is chosen from the rows, and filled in.
  Preprocessor(const Rows& training, bool centre, std::optional<Scale>& scale, double power = 1);
  /// Adds a projection on the leading principal axes of the training rows, at mean variance 1 unless
  /// `keep_units`. The rows' rank may allow fewer than `count`. Takes and returns the training rows
  /// as apply() gives them before and after.
  Inputs project(const Inputs& training, Index count, Index seed, bool keep_units);

  Index inputs() const { return inputs_; }
  Index outputs() const { return projects() ? axes_.cols() : std::ssize(scale_); }
  bool sees_variation() const;
  Inputs apply(const Rows& rows) const;
  /// Maps directions among the outputs, one in each row, back to the units of the inputs raised to the power.
  Matrix<float> to_input_units(const Matrix<float>& directions) const;

  State state() const;
  static Preprocessor load(const State& state, Index inputs);

 private:
  bool projects() const { return axes_.rows() > 0; }
  Rows raised_columns(const Rows& rows) const;

  Index inputs_ = 0;
  double power_ = 1;
  std::vector<std::int32_t> columns_;  ///< those that the members below describe, or empty for all
  Repair repair_;
  std::vector<float> centre_;
  std::vector<float> scale_;
  Matrix<float> axes_;  ///< inputs by outputs, or empty
};

/// How many axes to keep of large, dense, redundant inputs, or 0 where projecting could lose too much.
Index automatic_axes(const Inputs& scaled, Index seed);

}  // namespace ilsvm
