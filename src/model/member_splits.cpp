#include "model/member_splits.hpp"

#include "inference/learner.hpp"

namespace ilsvm {
namespace {

/// The labelled rows of each class, among `rows`.
std::vector<Index> class_sizes(const Targets& targets, std::span<const Index> rows) {
  std::vector<Index> sizes(targets.classes);
  for (const Index row : rows) {
    if (!sizes.empty() && targets.labelled(row)) ++sizes[static_cast<Index>(targets.values(row, 0))];
  }
  return sizes;
}

/// A split by time may hold out a class that its fit has never seen, which says nothing of a fit that has.
std::vector<Split> fair_splits(const Targets& targets, std::vector<Split> splits) {
  std::vector<Split> fair;
  for (Split& split : splits) {
    const std::vector<Index> sizes = class_sizes(targets, split.kept);
    std::erase_if(split.held_out, [&](Index row) {
      return !targets.labelled(row) ||
             (!sizes.empty() && sizes[static_cast<Index>(targets.values(row, 0))] == 0);
    });
    const bool learns =
        sizes.empty() ? std::ranges::any_of(split.kept, [&](Index row) { return targets.labelled(row); })
                      : std::ssize(sizes) - std::ranges::count(sizes, 0) >= 2;
    if (learns && !split.held_out.empty()) fair.push_back(std::move(split));
  }
  return fair;
}

}  // namespace

std::vector<Split> member_folds(const Targets& targets, Index seed) {
  return fair_splits(targets, folds(targets, kMemberFolds, seed));
}

std::vector<Split> lone_split(const Targets& targets, Index seed, bool stops_early) {
  constexpr double kWantedRows = 1000;
  constexpr double kWantedOfClass = 100;
  const std::vector<Index> rows = targets.labelled_rows();
  std::vector<Split> splits;
  if (std::ssize(rows) >= kManyRows) {
    double share = std::clamp(kWantedRows / static_cast<double>(rows.size()), 0.005, 0.05);
    for (const Index size : class_sizes(targets, rows)) {
      if (stops_early && size >= kMemberFolds)
        share = std::clamp(kWantedOfClass / static_cast<double>(size), share, 1.0 / kMemberFolds);
    }
    splits = fair_splits(targets, {hold_out(targets, share, seed)});
  }
  if (splits.empty() && stops_early) splits = member_folds(targets, seed);
  splits.resize(std::min<std::size_t>(splits.size(), 1));
  return splits;
}

}  // namespace ilsvm
