#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Hands out runs so that the cores finish together: first one run of each cell, which shows what the cell
/// costs, and then the rest, slowest first. Safe to use from several threads.
class RunQueue {
 public:
  /// `runs` are in increasing order, and run r belongs to cell r / repeats.
  RunQueue(const std::vector<Index>& runs, Index repeats);

  std::optional<Index> take();
  void finish(Index run, double seconds);

 private:
  struct Cell {
    std::vector<Index> waiting;  ///< the next run is last
    double priority = 0;
  };

  void rank(Index cell, double priority);

  Index repeats_;
  std::mutex mutex_;
  std::map<Index, Cell> cells_;
  std::set<std::pair<double, Index>> order_;  ///< minus the priority, and the cell
};

}  // namespace ilsvm
