#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// A path that cannot be read or created throws InputError. A failed write, such as on a full disk, throws
// std::system_error. Both name the path.
namespace ilsvm {

/// The whole file. One that is longer than `most_bytes` is refused.
std::string read_file(const std::filesystem::path& path, double most_bytes = 1e15);

/// Creates or replaces a file in one step: readers, and crashes, see the old contents or the new. A device
/// or a pipe is refused.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// Adds to the end of a file, which it creates if need be. Several processes may do so at once.
void append_to_file(const std::filesystem::path& path, std::string_view contents);

/// Whether anything has this name, be it a link to nothing.
bool is_present(const std::filesystem::path& path);

/// Creates a folder and its parents, and checks that files can be made in it.
void make_folder(const std::filesystem::path& path);

/// A folder that appears complete or not at all. Files are written to a hidden neighbour of the target, which
/// is removed if the object ends before commit().
class StagedFolder {
 public:
  explicit StagedFolder(const std::filesystem::path& target);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  const std::filesystem::path& path() const { return staging_; }
  /// Moves the folder into place. False if the target already holds something, which is then left alone.
  bool commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path staging_;
};

/// Claims a folder for this process, until the object or the process ends.
class FolderLock {
 public:
  /// Throws InputError if another process holds the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// Whether this is the hidden name of an unfinished write_file() or StagedFolder.
bool is_staging_name(const std::filesystem::path& path);

}  // namespace ilsvm
