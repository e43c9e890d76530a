#pragma once

#include "data/splits.hpp"

// The rows that members leave out. A held-out row's class always occurs among the kept rows.
namespace ilsvm {

inline constexpr Index kMemberFolds = 5;

/// Those of the folds that can judge a fit. There may be none.
std::vector<Split> member_folds(const Targets& targets, Index seed);

/// What a lone member gives up, if anything: a small part of many rows. One that `stops_early` cannot do
/// without, and needs some rows of every class.
std::vector<Split> lone_split(const Targets& targets, Index seed, bool stops_early);

}  // namespace ilsvm
