#pragma once

#include <functional>

#include "ibp/factor_model.hpp"

namespace ilsvm {

struct SearchSettings {
  Index most_features = 300;
  /// The search ends after about this many sweeps, or this much arithmetic if that allows more.
  Index sweeps = 100;
  double operations = 3e11;
  Index seed = 0;
  /// Called between trials. It may throw.
  std::function<void()> poll = {};
};

/// Learns the number of features without labels, from the model's present ones, which may be none.
/// Deletions, births, moves on pairs and complements are tried in turn, each followed by reordering and a few
/// sweeps, and kept only when the negative ELBO falls. Returns false if the work ran out while moves still
/// succeeded.
bool search_features(FactorModel& model, const SearchSettings& settings);

}  // namespace ilsvm
