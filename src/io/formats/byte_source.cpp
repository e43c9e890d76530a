#include "io/formats/byte_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <system_error>

#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kReadBlockBytes = 1 << 18;
// Past this size, a file may expand by this factor at most. Real data stays far below it.
constexpr double kFreeExpansionBytes = 128e6;
constexpr double kMostExpansion = 500;

/// libarchive gives a zip's names in the thread's locale, and drops those that the locale cannot spell.
int read_header_in_utf8(archive* reader, archive_entry** entry) {
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  const int status = archive_read_next_header(reader, entry);
  uselocale(before);
  return status;
}

/// Folders, and the hidden files that macOS adds to an archive.
bool is_archive_clutter(archive_entry* entry, const std::string& name) {
  return archive_entry_filetype(entry) == AE_IFDIR || name.starts_with("__MACOSX/") ||
         name.ends_with(".DS_Store");
}

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& path, bool zip)
    : archive_(archive_read_new(), archive_read_free), path_(path.string()) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw InputError(path_ + " is a folder, not a file");
  if (error) throw InputError(fmt::format("cannot read {}: {}", path_, error.message()));
  archive* reader = archive_.get();
  if (zip) {
    archive_read_support_format_zip(reader);
    if (archive_read_open_filename(reader, path_.c_str(), kReadBlockBytes) != ARCHIVE_OK) fail();
    return;
  }
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_filter_zstd(reader);
  archive_read_support_format_raw(reader);
  archive_read_support_format_empty(reader);
  file_ = std::make_unique<GzipFile>(path_);
  if (file_->feed(reader) != ARCHIVE_OK) fail();
}

ByteSource ByteSource::open(const std::filesystem::path& path) {
  const bool zip = path.extension() == ".zip" || path.extension() == ".ZIP";
  ByteSource source(path, zip);
  source.next_entry();
  source.only_entry_ = zip;
  if (!zip) source.entry_name_ = path.filename().string();
  return source;
}

ByteSource ByteSource::open_zip(const std::filesystem::path& path) { return {path, true}; }

bool ByteSource::next_entry() {
  archive_entry* entry = nullptr;
  do {
    const int status = read_header_in_utf8(archive_.get(), &entry);
    ended_ = status == ARCHIVE_EOF;
    if (ended_) return false;
    if (status < ARCHIVE_WARN) fail();
    if (archive_entry_is_encrypted(entry) != 0)
      throw InputError(path_ + " is encrypted; unpack it with its password first");
    const char* name = archive_entry_pathname(entry);
    entry_name_ = name != nullptr ? name : "";
  } while (is_archive_clutter(entry, entry_name_));
  return true;
}

void ByteSource::hash_into(std::string& sum) {
  if (!file_ || ended_ || file_->compressed() || archive_filter_count(archive_.get()) != 1) return;
  hash_.emplace();
  sum_ = &sum;
}

std::size_t ByteSource::read(std::span<char> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size() && !ended_) {
    const la_ssize_t count = archive_read_data(archive_.get(), bytes.data() + filled,
                                               std::min(bytes.size() - filled, kReadBlockBytes));
    if (count < 0) fail();
    if (hash_) hash_->add({bytes.data() + filled, static_cast<std::size_t>(count)});
    filled += count;
    expanded_ += static_cast<double>(count);
    check_expansion();
    ended_ = count == 0;
    if (ended_ && hash_) *sum_ = hash_->finish();
    if (ended_ && only_entry_ && next_entry()) {
      throw InputError(path_ + " holds several files; unpack it and name the one to read");
    }
  }
  return filled;
}

void ByteSource::read_exactly(std::span<char> bytes) {
  if (read(bytes) < bytes.size())
    throw InputError(path_ + " is truncated: it holds less than its header says");
}

void ByteSource::expect_end() {
  if (char next = 0; read({&next, 1}) > 0)
    throw InputError(path_ + " is damaged: it holds more than its header says");
}

std::string ByteSource::read_rest() {
  std::string bytes;
  for (std::size_t size = 0; !ended_; bytes.resize(size)) {
    if (size + kReadBlockBytes > bytes.capacity()) require_memory(3.0 * static_cast<double>(size), path_);
    bytes.resize(size + kReadBlockBytes);
    size += read(std::span(bytes).subspan(size));
  }
  return bytes;
}

void ByteSource::check_expansion() const {
  if (expanded_ < kFreeExpansionBytes) return;
  const auto stored = file_ && file_->compressed()
                          ? file_->stored_bytes()
                          : static_cast<double>(archive_filter_bytes(archive_.get(), -1));
  if (stored >= 0 && expanded_ > kMostExpansion * stored) {
    throw InputError(
        fmt::format("{} expands to over {} times its size; if that is as it should be, unpack it first",
                    path_, kMostExpansion));
  }
}

void ByteSource::fail() const {
  if (archive_errno(archive_.get()) == EACCES)
    throw InputError("cannot read " + path_ + ": permission denied");
  const char* reason = archive_error_string(archive_.get());
  throw InputError(
      fmt::format("{} is truncated or damaged: {}", path_, reason != nullptr ? reason : "it ends early"));
}

}  // namespace ilsvm
