#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/formats/checksum.hpp"
#include "io/formats/gzip_file.hpp"

struct archive;

namespace ilsvm {

/// The bytes of a file, decompressed as they are read. Every failure is an InputError that names the file:
/// a missing or truncated file, a wrong CRC, and a file that expands without bound.
class ByteSource {
 public:
  /// A plain file, one compressed with gzip, bzip2, xz or zstd, or a .zip that holds one file.
  static ByteSource open(const std::filesystem::path& path);
  /// A zip archive, whatever its name. Call next_entry() to reach its first file.
  static ByteSource open_zip(const std::filesystem::path& path);

  /// Moves to the next file of a zip archive. False when there is none.
  bool next_entry();
  const std::string& entry_name() const { return entry_name_; }
  const std::string& path() const { return path_; }

  /// Before any reading: asks for the file's SHA-256 in `sum` once its end is reached. Only a file that is
  /// stored as it is read can give it.
  void hash_into(std::string& sum);

  /// Fills `bytes`, or as much of it as the file or entry has left, and returns the count.
  std::size_t read(std::span<char> bytes);
  /// Fills `bytes`, or throws.
  void read_exactly(std::span<char> bytes);
  /// Throws if the file or entry has anything left. Reaching its end also checks a zip entry's CRC.
  void expect_end();
  /// All that the file or entry has left.
  std::string read_rest();

 private:
  ByteSource(const std::filesystem::path& path, bool zip);
  void check_expansion() const;
  [[noreturn]] void fail() const;

  std::unique_ptr<GzipFile> file_;  // null for a zip archive
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string path_;
  std::string entry_name_;
  bool only_entry_ = false;  // a second file in the archive is an error
  bool ended_ = false;
  double expanded_ = 0;
  std::optional<Sha256> hash_;
  std::string* sum_ = nullptr;
};

}  // namespace ilsvm
