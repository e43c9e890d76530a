#pragma once

#include <span>
#include <vector>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Row numbers, each list in increasing order. With groups or times, some rows may be in neither.
struct Split {
  std::vector<Index> kept;
  std::vector<Index> held_out;
};

// Splits are seeded, and stratified by task and by class, labels or target value. Unlabelled rows are never
// held out, nor is the whole of a class. No Targets::group has rows on both sides, and rows outside the
// groups fall where they would without any.
//
// With Targets::time, every held-out row is later than every kept one, and nothing is stratified.
//
// Where no such split exists, no row is held out.

Split hold_out(const Targets& targets, double share, Index seed);
/// With times, the folds hold out successive blocks of the later half of the rows, the latest first. With
/// groups, those nearest to an even share come first. Folds that hold out nothing come last.
std::vector<Split> folds(const Targets& targets, Index count, Index seed);
/// The split that holds out these rows, which are in order. It keeps the others, but for those of the same
/// groups and those that are not earlier.
Split split_holding(const Targets& targets, std::vector<Index> held_out);

/// hold_out() without regard to groups and times, for thinning rows and not for testing on them.
Split thin_rows(const Targets& targets, double share, Index seed);
/// The labelled rows, or about `most` of them.
std::vector<Index> labelled_sample(const Targets& targets, Index most, Index seed);

/// Whether a split could test on the row.
inline bool is_testable(const Targets& targets, Index row) {
  return targets.problem == Problem::unsupervised || targets.labelled(row);
}

}  // namespace ilsvm
