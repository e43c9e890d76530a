#pragma once

#include "inference/mean_field/moves.hpp"
#include "inference/mean_field/multi_task/projection.hpp"

// MT-iLSVM's proposals. Each holds a reference to the projection. There are none where no gain is expected.
namespace ilsvm {

/// Of the features whose work the others can take over.
Proposals deletions(const Projection& projection);

/// Of pairs of features that share no input and whose codes nearly agree.
Proposals merges(const Projection& projection);

/// At most `room` more features. Each takes one badly explained input away from its present features, which
/// splits them. Sweeps then recruit the inputs whose residuals go with it.
Proposals births(const Projection& projection, Index room);

}  // namespace ilsvm
