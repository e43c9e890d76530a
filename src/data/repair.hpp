#pragma once

#include <vector>

#include "ilsvm/rows.hpp"

// Each returns the rows themselves if they need nothing, else a copy, and throws InputError at an infinite
// value.
namespace ilsvm {

/// Turns wild values into missing ones.
struct WildMask {
  std::vector<float> least;  ///< empty if the training rows had no wild value
  std::vector<float> most;

  /// `masked`, if given, receives the rows that had one.
  Rows apply(const Rows& rows, std::vector<Index>* masked = nullptr) const;
};

/// What each input's values are replaced by when missing. Models of format 1 and 2 also hold some inputs to
/// bounds.
struct Repair {
  std::vector<float> mean;
  std::vector<float> least;
  std::vector<float> most;

  Rows apply(const Rows& rows) const;
};

}  // namespace ilsvm
