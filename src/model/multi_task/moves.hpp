#pragma once

#include <optional>

#include "model/multi_task/projection.hpp"

// Proposals that change the number of features. Each is empty when it expects no gain.
namespace ilsvm {

/// Without the features whose work the others can take over, deleted one by one.
std::optional<Projection> with_deletions(const Projection& projection);

/// With at most `most` pairs of features merged: those that share no input and whose codes nearly agree.
std::optional<Projection> with_merges(const Projection& projection, Index most);

/// With at most `room` more features. Each takes one badly explained input away from its present features,
/// which splits them. Sweeps then recruit the inputs whose residuals go with it.
std::optional<Projection> with_births(const Projection& projection, Index room);

}  // namespace ilsvm
