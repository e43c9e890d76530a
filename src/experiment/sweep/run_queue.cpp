#include "experiment/sweep/run_queue.hpp"

#include <limits>

namespace ilsvm {
namespace {

constexpr double kNotStarted = std::numeric_limits<double>::infinity();
/// A cell whose first run outlasts the start of all others is likely to be the slowest.
constexpr double kNotYetTimed = std::numeric_limits<double>::max();

}  // namespace

RunQueue::RunQueue(const std::vector<Index>& runs, Index repeats) : repeats_(repeats) {
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    cells_[*run / repeats].waiting.push_back(*run);
    rank(*run / repeats, kNotStarted);
  }
}

std::optional<Index> RunQueue::take() {
  const std::lock_guard lock(mutex_);
  if (order_.empty()) return std::nullopt;
  const Index cell = order_.begin()->second;
  const Index run = cells_[cell].waiting.back();
  cells_[cell].waiting.pop_back();
  rank(cell, std::min(cells_[cell].priority, kNotYetTimed));
  return run;
}

void RunQueue::finish(Index run, double seconds) {
  const std::lock_guard lock(mutex_);
  rank(run / repeats_, seconds);
}

void RunQueue::rank(Index cell, double priority) {
  order_.erase({-cells_[cell].priority, cell});
  cells_[cell].priority = priority;
  if (!cells_[cell].waiting.empty()) order_.emplace(-priority, cell);
}

}  // namespace ilsvm
