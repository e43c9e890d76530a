#pragma once

#include <functional>

#include "inference/mean_field/ilsvm/factor_model.hpp"

namespace ilsvm {

struct SearchSettings {
  Index most_features = 300;
  /// At 1 the search may take 100 sweeps, or about three seconds' arithmetic if that allows more.
  double effort = 1;
  Index seed = 0;
  /// Called between trials. It may throw.
  std::function<void()> poll = {};
};

/// Learns the number of features without labels, from the model's present ones, which may be none.
/// Deletions, births, moves on pairs and complements are tried in turn, each followed by reordering and a few
/// sweeps, and kept only when the negative ELBO falls. A model that has filled its room only loses features.
/// The search has settled when no move helps, or when a quarter of its work has passed without a substantial
/// gain. Returns false if the work ran out first.
bool search_features(FactorModel& model, const SearchSettings& settings);

}  // namespace ilsvm
