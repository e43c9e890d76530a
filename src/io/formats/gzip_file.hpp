#pragma once

#include <memory>
#include <string>

struct archive;
struct gzFile_s;

namespace ilsvm {

/// Feeds a file to libarchive through zlib, which checks gzip's CRC as libarchive does not. A file that is
/// not gzip passes unchanged.
class GzipFile {
 public:
  explicit GzipFile(const std::string& path);
  /// Opens the reader on this file, which must outlive it. Returns libarchive's status.
  int feed(archive* reader);
  bool compressed() const;
  /// How much of the stored file has been read; negative for a pipe.
  double stored_bytes() const;

 private:
  std::ptrdiff_t read_block(archive* reader);

  std::string block_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace ilsvm
