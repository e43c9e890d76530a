#pragma once

#include <string>
#include <vector>

#include "ilsvm/value.hpp"

namespace ilsvm {

struct GridAxis {
  std::string key;
  std::vector<Value> values;
};

/// Every combination of some keys' values. In a config, each key has a list, a single value, whole numbers
/// such as 1..10, or a range, {from: 0.001, to: 1000, count: 7}, whose steps are equal in the logarithm
/// unless it has `scale: linear`.
struct Grid {
  static constexpr Index kMostCells = 100'000;

  std::vector<GridAxis> axes;

  bool empty() const { return axes.empty(); }
  /// An empty grid has one cell, which sets nothing.
  Index cells() const;
  /// Where a cell lies along each axis. The last axis varies fastest.
  std::vector<Index> position(Index cell) const;
  std::vector<Setting> settings(Index cell) const;
};

}  // namespace ilsvm
