#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "ilsvm/error.hpp"
#include "ilsvm/progress.hpp"
#include "io/store/files.hpp"

namespace ilsvm {

using Paths = std::vector<std::filesystem::path>;

/// A folder that the results of a run or a sweep share with the user's own files. A hidden list there holds
/// the name and checksum of each file that was written to it, and only a file that still matches is ever
/// replaced or removed. The list only grows, so that it is right after a crash, and for shards that write
/// together. Names are relative to the folder.
class OutputFolder {
 public:
  /// Nor is any of `inputs` replaced or removed, by whatever link it was named.
  explicit OutputFolder(std::filesystem::path path, Paths inputs = {})
      : path_(std::move(path)), inputs_(std::move(inputs)) {}

  /// Whether the file is there, as it was written.
  bool wrote(const std::string& name) const;
  /// Throws InputError, with the way out, if something has this name and must stay.
  void require_replaceable(const std::string& name) const;

  /// Lists the files of `source` as written to this folder.
  void record(const std::filesystem::path& source) const;
  /// Gives a folder of 0.2.0 its list.
  void record_unlisted() const;
  /// Moves the files of `staged` in, with any metrics.json last. Earlier plots and tables go, and so do the
  /// earlier files named in `outdated`. A plot or table is left out, with a warning, if a file that must stay
  /// has its name; for any other file, that throws before anything has changed.
  void publish(const std::filesystem::path& staged, std::set<std::string> outdated,
               const MessageSink& warn) const;

 private:
  /// Lines of "checksum  name".
  using Entries = std::set<std::string>;

  Entries entries() const;
  void add_entries(const Entries& more) const;
  bool is_input(const std::string& name) const;
  bool is_replaceable(const std::string& name) const;

  std::filesystem::path path_;
  Paths inputs_;
};

/// The files that a run or a sweep of 0.2.0, which kept no list, wrote to a folder. They are told by their
/// contents.
std::vector<std::string> unlisted_outputs(const std::filesystem::path& folder);

}  // namespace ilsvm
