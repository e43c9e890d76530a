#pragma once

#include <vector>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// What each input's values are replaced by when missing, and held to when present.
struct Repair {
  std::vector<float> mean;
  std::vector<float> least;
  std::vector<float> most;

  /// The rows themselves if they need nothing, else a copy. Throws InputError at an infinite value.
  Rows apply(const Rows& rows) const;
};

}  // namespace ilsvm
