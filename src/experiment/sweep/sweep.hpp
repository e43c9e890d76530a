#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "experiment/sweep/results.hpp"
#include "io/load_data.hpp"

namespace ilsvm {

/// The share of a sweep that one process does: the runs whose number, counted from 1, is `index` modulo
/// `count`. So shards may be numbered from 0 or from 1.
struct Shard {
  Index index = 0;
  Index count = 1;

  /// Reads I/N.
  static Shard parse(const std::string& text);
  bool owns(Index run) const { return (run + 1) % count == index % count; }
};

/// Every member is optional. They are called from any thread, but one at a time.
struct SweepMonitor {
  std::function<void(std::string_view stage, Index done, Index total)> progress;
  /// Once this is true, the runs under way are abandoned and no more are started.
  std::function<bool()> interrupted;
  MessageSink note;
  MessageSink warn;
  DownloadProgress download;
};

/// What became of the shard's runs.
struct SweepOutcome {
  Index reused = 0;
  Index finished = 0;
  Index failed = 0;
  Index left = 0;              ///< by an interruption
  bool input_at_fault = true;  ///< for every failure
  /// Of the whole sweep. A shard has them only if it was the last to end.
  std::optional<SweepResults> results;
};

/// Does the shard's runs that the folder lacks, and then writes the tables and the report. A run that fails
/// is recorded, and the others go on.
SweepOutcome run_sweep(const Config& config, const std::filesystem::path& folder, Shard shard = {},
                       const SweepMonitor& monitor = {}, const std::filesystem::path& config_file = {});

/// Writes results.csv, summary.csv and the report from the runs that the folder holds now.
SweepResults merge_sweep(const SweepFolder& folder, SweepManifest manifest, const MessageSink& warn = {});

}  // namespace ilsvm
