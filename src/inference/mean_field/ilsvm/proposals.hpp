#pragma once

#include "inference/mean_field/ilsvm/factor_model.hpp"
#include "inference/mean_field/moves.hpp"

// iLSVM's proposals. Each holds a reference to the model.
namespace ilsvm {

/// Sets of features that do not pay for themselves, and then single ones that barely do.
Proposals deletions(const FactorModel& model);
/// Up to `room` new features from the residual: as many as its spectrum suggests, and then fewer.
Proposals births(const FactorModel& model, Index room, Index seed);
/// For the most alike pairs: merging the two, and replacing either by their exclusive or. These undo a
/// feature that was split between two columns, and two that were mixed.
Proposals pair_moves(const FactorModel& model);
/// Swapping on and off, for the features that then leave the offset nearest the origin, or for those that are
/// mostly on. There are none without an offset.
Proposals complements(const FactorModel& model);

}  // namespace ilsvm
