#pragma once

#include "ilsvm/dataset.hpp"

namespace ilsvm {

/// Pairs of rows that differ in one input alone: rows 2i and 2i + 1, in which it is `steps[i]` higher. Both
/// lie within its range among the given rows.
struct SlopeProbes {
  Rows rows;
  std::vector<double> steps;
  /// For each pair: about a standard deviation of the input, but shorter where its values crowd, and longer
  /// in gaps.
  std::vector<double> lengths;
  std::vector<Index> sources;  ///< the row that each pair was made from
  Index own = 0;               ///< the first so many pairs start or end at their source
};

/// A pair for each of `rows`, or of a sample. With `between`, more pairs fill the space between the rows, by
/// mixing their columns. There are none if the input does not vary.
SlopeProbes slope_probes(const Dataset& data, std::span<const Index> rows, Index input, bool between);

}  // namespace ilsvm
