#pragma once

#include <vector>

#include "data/inputs.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// Lays a table's columns over the rows of a matrix of weights, its slots. A number has a slot for each knot,
/// and takes the straight line between the two around it, or the nearest beyond the ends. A category has one
/// for each common level, and a last one for all others. So a row's sum over the columns is a few look-ups.
class Knots {
 public:
  struct Column {
    Range inputs;  ///< several for a category
    Range slots;

    bool is_category() const { return inputs.size() > 1; }
  };

  explicit Knots(Index inputs) : column_of_(inputs, -1), level_of_(inputs, -1) {}
  /// Adds a number with these knots, in increasing order and in the units of Inputs::raw(), or a category
  /// with a slot for the indicator at each of these offsets.
  void add(Range inputs, std::span<const float> marks);

  const std::vector<Column>& columns() const { return columns_; }
  Index slots() const { return std::ssize(marks_); }

  /// Each row's place in each column, counted in slots from the column's first. On the calling thread.
  void locate(const Inputs& inputs, Range rows, View places) const;
  /// out_i = the sum over the columns of `weights` at places[rows[i]].
  void multiply(ConstView places, std::span<const Index> rows, ConstView weights, View out) const;
  /// The transpose of that map, applied to `slopes`.
  void multiply_transposed(ConstView places, std::span<const Index> rows, ConstView slopes, View out) const;

  State state() const;
  static Knots load(const State& state, Index inputs);

 private:
  float place_of(const Column& column, float number) const;

  std::vector<Column> columns_;
  std::vector<float> marks_;  ///< for each slot
  std::vector<std::int32_t> first_slots_;
  // For each input, or -1.
  std::vector<std::int32_t> column_of_;
  std::vector<std::int32_t> level_of_;
};

}  // namespace ilsvm
