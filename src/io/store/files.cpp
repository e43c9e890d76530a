#include "io/store/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

constexpr std::string_view kStagingPrefix = ".ilsvm-partial-";

/// An open file or folder.
class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags)
      : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }

 private:
  int number_;
};

/// A device that is full or failing is not the fault of the user's path.
[[noreturn]] void fail_on_path(std::string_view action, const std::filesystem::path& path, int code = errno) {
  const std::string what = fmt::format("cannot {} '{}'", action, path.string());
  if (code == ENOSPC || code == EDQUOT || code == EFBIG || code == EIO) {
    throw std::system_error(code, std::generic_category(), what);
  }
  throw InputError(what + ": " + std::generic_category().message(code));
}

/// Random, since processes on several machines may share a folder.
std::filesystem::path staging_path(const std::filesystem::path& folder) {
  std::random_device entropy;
  return folder / fmt::format("{}{:08x}{:08x}", kStagingPrefix, entropy(), entropy());
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, double most_bytes) {
  const Descriptor file(path, O_RDONLY);
  if (file.number() < 0) fail_on_path("read", path);
  std::string contents;
  std::string block(std::size_t{1} << 16, '\0');
  while (const auto count = ::read(file.number(), block.data(), block.size())) {
    if (count < 0 && errno != EINTR) fail_on_path("read", path);
    if (count > 0) contents.append(block, 0, count);
    if (static_cast<double>(contents.size()) > most_bytes) {
      throw InputError(
          fmt::format("{}: the file is over the limit of {:.0f} MB", path.string(), most_bytes / 1e6));
    }
  }
  return contents;
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  if (std::error_code absent; std::filesystem::is_other(path, absent))
    throw InputError(fmt::format("cannot write '{}': it is not a regular file", path.string()));
  const std::filesystem::path staging = staging_path(path.parent_path());
  const Descriptor file(staging, O_WRONLY | O_CREAT | O_EXCL);
  if (file.number() < 0) fail_on_path("write", path);
  if (!write_all(file.number(), contents) || ::fsync(file.number()) != 0 ||
      ::rename(staging.c_str(), path.c_str()) != 0) {
    const int code = errno;
    ::unlink(staging.c_str());
    fail_on_path("write", path, code);
  }
}

void append_to_file(const std::filesystem::path& path, std::string_view contents) {
  const Descriptor file(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  if (file.number() < 0 || !write_all(file.number(), contents) || ::fsync(file.number()) != 0)
    fail_on_path("write", path);
}

bool is_present(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(std::filesystem::symlink_status(path, unreadable));
}

void make_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail_on_path("create the folder", path, error.value());
  // Permissions alone do not tell: some file systems take no files even from root.
  const StagedFolder probe(path / "probe");
}

StagedFolder::StagedFolder(const std::filesystem::path& target)
    : target_(target.has_filename() ? target : target.parent_path()),
      staging_(staging_path(target_.parent_path())) {
  std::error_code error;
  std::filesystem::create_directories(staging_, error);
  if (error) fail_on_path("write in the folder", target_.parent_path(), error.value());
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(staging_, ignored);
}

bool StagedFolder::commit() {
  if (::rename(staging_.c_str(), target_.c_str()) == 0) return true;
  if (errno != ENOTEMPTY && errno != EEXIST) fail_on_path("create the folder", target_);
  return false;
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_on_path("open the folder", folder);
  // Network file systems that have no locks fail in other ways, and go unguarded.
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw InputError(fmt::format("another run is writing to '{}'", folder.string()));
  }
}

FolderLock::~FolderLock() { ::close(descriptor_); }

bool is_staging_name(const std::filesystem::path& path) {
  return path.filename().string().starts_with(kStagingPrefix);
}

}  // namespace ilsvm
