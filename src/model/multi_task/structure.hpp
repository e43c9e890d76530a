#pragma once

#include <optional>

#include "model/multi_task/projection.hpp"
#include "model/progress.hpp"

// The features that the likelihood alone finds: those of the two-stage model, and the joint model's start.
namespace ilsvm {

/// Each column is a group of the inputs that are most correlated with one of them. From the nearly symmetric
/// start of Algorithm 2 the columns merge into a few.
Matrix<float> correlated_groups(const Scatter& scatter, Index features, Index seed);

/// Rounds of sweeps and moves, each kept only when the negative ELBO falls. Without `most_features`
/// the number of features stays; with it they are deleted, merged and born, and births stop at that many.
Projection search_structure(Projection projection, std::optional<Index> most_features,
                            const Progress& progress);

}  // namespace ilsvm
