#pragma once

#include "data/tails.hpp"
#include "ilsvm/dataset.hpp"
#include "ilsvm/progress.hpp"

namespace ilsvm {

/// Takes the wild values among regression targets as missing, as preprocessing does those among the inputs,
/// and warns of them. Those that the inputs or the tasks foretell are real, as a plant's output of 0 when it
/// is off.
void mask_wild_targets(Dataset& data, const Monitor& monitor);

/// For rows that are scored. Codes are no answers, and become missing. Other wild targets, far from all the
/// `answers`, are only named, since leaving them out would flatter the model.
void screen_scored_targets(Targets& truth, const Matrix<double>& answers, const Schema& schema,
                           const Monitor& monitor);

void warn_of_wild_inputs(const Dataset& data, std::span<const Cell> wild, const Monitor& monitor);

}  // namespace ilsvm
