#pragma once

#include "data/tails.hpp"
#include "ilsvm/dataset.hpp"
#include "ilsvm/progress.hpp"

namespace ilsvm {

/// Takes the wild values among regression targets as missing, as preprocessing does those among the inputs,
/// and warns of them.
void mask_wild_targets(Dataset& data, const Monitor& monitor);

void warn_of_wild_inputs(const Dataset& data, std::span<const Cell> wild, const Monitor& monitor);

}  // namespace ilsvm
