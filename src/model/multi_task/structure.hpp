#pragma once

#include <optional>

#include "model/multi_task/projection.hpp"
#include "model/progress.hpp"

// The features that the likelihood alone finds: those of the two-stage model, and the joint model's start.
namespace ilsvm {

/// Each column is a group of the inputs that are most correlated with one of them. From the nearly symmetric
/// start of Algorithm 2 the columns merge into a few.
Matrix<float> correlated_groups(const Scatter& scatter, Index features, Index seed);

struct StructureSearch {
  /// Given, features are born and deleted, and births stop at this many. Otherwise their number stays.
  std::optional<Index> most_features;
  /// The search ends when a round gains less than this many nats for each input of each pair.
  double tolerance = 1e-3;
};

/// Rounds of sweeps and moves, each kept only when the negative ELBO falls.
Projection search_structure(Projection projection, const StructureSearch& search, const Progress& progress);

}  // namespace ilsvm
