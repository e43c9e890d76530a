#pragma once

#include <vector>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// The box that holds the training rows. Distances from it are measured between scaled rows.
struct TrainingRange {
  std::vector<float> least;  ///< empty in a model of format 1 or 2, for which no row lies outside
  std::vector<float> most;
  float far = 0;  ///< rows beyond this distance are far

  /// Of each row from the box. A missing value lies inside.
  std::vector<float> distances(const Rows& rows, std::span<const float> scale) const;
  /// Moves rows that lie outside along the line to the box's nearest point, until they are `distance` from
  /// it. A negative distance goes on into the box.
  Rows move_to(const Rows& rows, std::span<const float> scale, float distance) const;
};

}  // namespace ilsvm
