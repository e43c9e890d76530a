#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "ilsvm/config.hpp"
#include "ilsvm/model.hpp"

// From a config to a run's folder: what `ilsvm train` does. docs/commands.md describes the folder.
namespace ilsvm {

struct TrainRequest {
  /// Empty for a fresh folder, runs/NAME-DATE-TIME, or, when resuming, the latest one there that fits.
  std::filesystem::path folder;
  std::string name = "run";
  /// Go on from the folder's checkpoint. Without one, start; if this run has finished there, do nothing.
  bool resume = false;
  bool overwrite = false;
  double checkpoint_seconds = 60;
  /// Where the config was read from, if anywhere. Like the data files, it is never replaced.
  std::filesystem::path config_file = {};
};

/// Every member is optional.
struct TrainObserver {
  /// As Monitor::on_iteration. If it throws, a checkpoint is saved before the exception goes on. During
  /// `select` it is called from any thread, one at a time.
  std::function<bool(const ProgressEvent&)> on_iteration;
  MessageSink note;
  MessageSink warn;
  /// `total` is 0 while the size is unknown.
  std::function<void(const std::string& file, double bytes, double total)> on_download;
  /// Called with the run's folder once the data is loaded.
  std::function<void(const std::filesystem::path&)> on_start;
};

struct TrainedRun {
  std::filesystem::path folder;
  Model model;
  Value metrics;  ///< the contents of metrics.json
};

/// Loads the data, selects, fits, evaluates and writes the folder. An unusable folder is refused first.
TrainedRun train(const Config& config, const TrainRequest& request = {}, const TrainObserver& observer = {});

/// The config of the unfinished run in a folder.
Config interrupted_config(const std::filesystem::path& folder);

}  // namespace ilsvm
