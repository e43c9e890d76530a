#include "io/formats/gzip_file.hpp"

#include <archive.h>
#include <fmt/core.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

constexpr unsigned kGzipBlockBytes = 1 << 17;

}  // namespace

GzipFile::GzipFile(const std::string& path)
    : block_(kGzipBlockBytes, '\0'), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_)
    throw InputError(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  gzbuffer(file_.get(), kGzipBlockBytes / 2);  // zlib reads straight into a block of twice its buffer
}

int GzipFile::feed(archive* reader) {
  const auto read = [](archive* caller, void* context, const void** block) -> la_ssize_t {
    auto& file = *static_cast<GzipFile*>(context);
    *block = file.block_.data();
    return file.read_block(caller);
  };
  return archive_read_open(reader, this, nullptr, read, nullptr);
}

std::ptrdiff_t GzipFile::read_block(archive* reader) {
  const int count = gzread(file_.get(), block_.data(), kGzipBlockBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);  // gzread() itself does not fail on a truncated file
  if (status == Z_OK) return count;
  archive_set_error(reader, EIO, "%s", status == Z_BUF_ERROR ? "it ends early" : zError(status));
  return -1;
}

bool GzipFile::compressed() const { return gzdirect(file_.get()) == 0; }

double GzipFile::stored_bytes() const { return static_cast<double>(gzoffset(file_.get())); }

}  // namespace ilsvm
