#pragma once

#include <chrono>
#include <set>
#include <string>
#include <string_view>

#include "ilsvm/matrix.hpp"

namespace ilsvm::cli {

/// Shows progress on stderr: a bar with the time left on a terminal, and an occasional plain line elsewhere.
/// Call it from one thread at a time, as often as is convenient.
class ProgressDisplay {
 public:
  ProgressDisplay() = default;
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  /// A new stage, or a lower `done`, restarts the estimate of the time left. `total` is 0 when unknown.
  void update(std::string_view stage, Index done, Index total, std::string_view detail = {});
  /// Follows a download, and throws to abandon it after SIGINT or SIGTERM. `total` is 0 when unknown.
  void download(const std::string& file, double bytes, double total);
  /// Removes the bar.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  std::string time_left(Index done, Index total, Clock::time_point now) const;

  std::string stage_;
  std::set<std::string> stages_shown_;
  Index first_done_ = 0;
  Index last_done_ = 0;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_;
};

}  // namespace ilsvm::cli
