#pragma once

#include <vector>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// What each input's values are replaced by when missing. Models of format 1 and 2 also hold some to bounds.
struct Repair {
  std::vector<float> mean;
  std::vector<float> least;
  std::vector<float> most;

  /// The rows themselves if they need nothing, else a copy. Throws InputError at an infinite value.
  Rows apply(const Rows& rows) const;
};

}  // namespace ilsvm
