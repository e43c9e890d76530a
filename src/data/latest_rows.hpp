#pragma once

#include <vector>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// The rows to hold out of `count` successive blocks, the latest first, each with about `share` of the
/// testable rows. Equal times are in one block, and some earlier rows are in none, so the last may be empty.
///
/// A group that also has earlier rows cannot be both tested and trained on. A block holds out the groups
/// that lie most within it, until they have as many rows as it has.
std::vector<std::vector<Index>> latest_rows(const Targets& targets, double share, Index count, Index seed);

}  // namespace ilsvm
