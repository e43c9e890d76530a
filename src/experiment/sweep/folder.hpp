#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiment/output_folder.hpp"
#include "experiment/run.hpp"
#include "experiment/sweep/design.hpp"

namespace ilsvm {

/// What sweep.json holds: the sweep that was last started in a folder.
struct SweepManifest {
  SweepDesign design;
  /// Each run's folder. Its name ends with a digest of the settings, data and program, so that a run is found
  /// again exactly when its results still hold.
  std::vector<std::string> run_names;
  std::vector<std::string> caveats;  ///< what readers of the results should know
};

/// A sweep's files. Each appears in one step, so processes on any number of machines can share the folder
/// without locks, and a killed one leaves nothing half done.
class SweepFolder {
 public:
  /// None of `inputs` is ever replaced or moved.
  explicit SweepFolder(std::filesystem::path path, Paths inputs = {})
      : path_(std::move(path)), inputs_(std::move(inputs)) {}

  const std::filesystem::path& path() const { return path_; }
  bool holds_sweep() const;
  OutputFolder outputs() const { return OutputFolder(path_, inputs_); }
  /// Creates the folder. Throws InputError if it holds, under the name of a result, an input or a file that
  /// is not a sweep's.
  void prepare() const;
  SweepManifest read_manifest() const;
  /// If the folder held another sweep, its tables and report move to earlier/, whose path is returned.
  std::optional<std::filesystem::path> write_manifest(const SweepManifest& manifest) const;

  std::filesystem::path run_path(const std::string& name) const { return path_ / "runs" / name; }
  /// The names in runs/, by their digests.
  std::map<std::string, std::string> stored_runs() const;
  /// A run whose results cannot be read counts as unfinished, and so is done again.
  std::optional<StoredRun> finished_run(const std::string& name) const;
  /// `write` fills a folder, which then becomes the run's.
  void store_run(const std::string& name,
                 const std::function<void(const std::filesystem::path&)>& write) const;
  void store_failure(const std::string& name, const std::string& message) const;
  std::optional<std::string> failure(const std::string& name) const;
  std::filesystem::path selection_path(const std::string& digest) const {
    return path_ / "selections" / (digest + ".json");
  }
  std::filesystem::path checkpoint_path(const std::string& name) const {
    return path_ / "checkpoints" / (name + ".zip");
  }
  /// Removes what killed processes left unfinished.
  void remove_leftovers() const;

 private:
  std::filesystem::path manifest_path() const { return path_ / "sweep.json"; }
  std::filesystem::path failure_path(const std::string& name) const {
    return path_ / "failures" / (name + ".txt");
  }

  std::filesystem::path path_;
  Paths inputs_;
};

inline constexpr std::size_t kDigestLength = 16;

}  // namespace ilsvm
