#pragma once

#include <limits>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// How a model stands to one constraint, on some rows.
struct ConstraintValue {
  /// The statistic for one group and class.
  struct Cell {
    std::string group;   ///< empty without `by`
    std::string output;  ///< the class, label or target, if the statistic has one
    Index rows = 0;
    double value = 0;
    double miss = 0;  ///< how far it lies on the wrong side of its bounds, or 0
  };

  std::string name;
  Index rows = 0;  ///< those that count, or the pairs
  /// The largest gap, or else the statistic where it is furthest beyond its bound or nearest to it. NaN if no
  /// row counts.
  double value = std::numeric_limits<double>::quiet_NaN();
  double miss = 0;    ///< the most by which a bound is missed
  double broken = 0;  ///< the share of the cells, or of a slope's rows, that miss a bound
  bool met = true;
  std::vector<Cell> cells = {};  ///< none for a slope
};

/// How a fit ended with one constraint.
struct ConstraintOutcome {
  ConstraintValue train;
  /// The slope of the least objective in the bound: negative where an upper bound binds, and 0 where none
  /// does.
  double dual = 0;
};

}  // namespace ilsvm
