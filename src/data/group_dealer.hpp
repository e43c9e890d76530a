#pragma once

#include <span>
#include <vector>

#include "ilsvm/targets.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

/// The part of a row that no part holds.
inline constexpr Index kNoPart = -1;

/// Shares out the groups of several testable rows among the parts of a split.
class GroupDealer {
 public:
  explicit GroupDealer(const Targets& targets);

  bool empty() const { return groups_.empty(); }
  /// The testable rows of the row's group; none if it stands alone.
  std::span<const Index> members(Index row) const;

  /// Gives each group to the part that is furthest short of its share, of all rows and of the group's
  /// strata. `part` comes with the places of the rows that stand alone. `stratum` numbers each row's from 0.
  /// A group that holds all of a class gets kNoPart.
  void deal(std::span<const double> shares, std::span<const Index> stratum, Random& random,
            std::span<Index> part) const;

 private:
  std::vector<Index> dealing_order(Random& random) const;
  void fill_empty_parts(Index parts, std::span<const Index> order, std::span<Index> part) const;

  std::vector<std::vector<Index>> groups_;
  std::vector<Index> group_of_;  // for each row, its place in groups_ or -1
  std::vector<bool> holds_class_;
};

}  // namespace ilsvm
