#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "experiment/output_folder.hpp"
#include "ilsvm/config.hpp"

namespace ilsvm {

/// Creates runs/NAME-DATE-TIME, with a number after it if that is taken.
std::filesystem::path make_fresh_folder(const std::string& name);
/// Where make_fresh_folder() puts its folders.
inline constexpr const char* kRunsFolder = "runs";

/// The folder of one run, held against other processes. It may also hold files of the user's own.
class RunFolder {
 public:
  /// Creates the folder if need be, and checks that it can be written. A `fresh` one was just made for this
  /// run.
  explicit RunFolder(const std::filesystem::path& path, bool fresh = false);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  /// Removes the folder if it was made for this run and is still empty.
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path checkpoint_path() const;
  bool has_checkpoint() const;
  void remove_checkpoint() const;
  /// Throws InputError, with the way out, if the folder holds a run, finished or not.
  void require_vacant() const;
  /// Throws InputError if a run of this config would have to replace one of `inputs`, or a file that no run
  /// wrote.
  void require_replaceable(const Config& config, const Paths& inputs) const;
  /// Moves the files of `staged` in, with metrics.json last, in place of any earlier run.
  void publish(const StagedFolder& staged, const Paths& inputs, const MessageSink& warn) const;

 private:
  std::filesystem::path path_;
  bool created_;
  std::optional<FolderLock> lock_;
};

}  // namespace ilsvm
