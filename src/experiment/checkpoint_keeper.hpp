#pragma once

#include <filesystem>
#include <string>

#include "experiment/stopwatch.hpp"
#include "ilsvm/progress.hpp"
#include "io/store/checkpoint.hpp"

namespace ilsvm {

/// In words, how a checkpoint's run differs from the one with this run_identity(). Empty if it does not.
std::string identity_difference(const Checkpoint& stored, const Value& identity);

/// Keeps the checkpoint of one run() current. Whoever stores the run's results removes the file.
class CheckpointKeeper {
 public:
  /// The run goes on from start.state, if that is not empty.
  CheckpointKeeper(std::filesystem::path path, Checkpoint start, double period_seconds, Monitor outer);

  /// For RunContext. It passes events on to `outer`, and saves periodically and whenever `outer` throws.
  Monitor monitor();
  /// Whether the file holds work, or marks an interruption.
  bool has_saved() const { return has_saved_; }

 private:
  bool on_iteration(const ProgressEvent& event);
  void save(const ProgressEvent& event);

  std::filesystem::path path_;
  Checkpoint start_;
  double period_seconds_;
  Monitor outer_;
  bool has_saved_;
  Stopwatch since_save_;
};

}  // namespace ilsvm
