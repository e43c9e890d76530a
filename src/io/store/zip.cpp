#include "io/store/zip.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <stdexcept>

#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive*)>;

void add_zip_member(archive* writer, const std::string& name, const std::string& contents) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_size(entry.get(), std::ssize(contents));
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  if (archive_write_header(writer, entry.get()) != ARCHIVE_OK)
    throw std::runtime_error("cannot pack " + name);
  // libarchive takes at most 2 GB a call.
  for (std::string_view rest = contents; !rest.empty();) {
    const la_ssize_t written = archive_write_data(writer, rest.data(), rest.size());
    if (written <= 0) throw std::runtime_error("cannot pack " + name);
    rest.remove_prefix(written);
  }
}

/// False if the member's size or CRC is wrong.
bool read_zip_member(archive* reader, std::string& contents) {
  char beyond = 0;
  return archive_read_data(reader, contents.data(), contents.size()) == std::ssize(contents) &&
         archive_read_data(reader, &beyond, 1) == 0;
}

}  // namespace

std::string write_zip(const ZipMembers& members) {
  constexpr std::size_t kHeaderBytes = 512;
  std::size_t room = kHeaderBytes;
  for (const auto& [name, contents] : members) room += kHeaderBytes + 2 * name.size() + contents.size();
  std::string bytes(room, '\0');
  std::size_t used = 0;

  const ArchiveHandle writer(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(writer.get());
  archive_write_zip_set_compression_store(writer.get());
  archive_write_open_memory(writer.get(), bytes.data(), bytes.size(), &used);
  for (const auto& [name, contents] : members) add_zip_member(writer.get(), name, contents);
  if (archive_write_close(writer.get()) != ARCHIVE_OK)
    throw std::runtime_error("cannot finish a zip archive");
  bytes.resize(used);
  return bytes;
}

ZipMembers read_zip(std::string_view bytes, const std::string& source) {
  // Room for an archive that was packed again with compression.
  constexpr double kMostGrowth = 100;
  const ArchiveHandle reader(archive_read_new(), archive_read_free);
  // This reader starts from the directory at the end, so it sees any truncation.
  archive_read_support_format_zip_seekable(reader.get());
  int status = archive_read_open_memory(reader.get(), bytes.data(), bytes.size());

  ZipMembers members;
  double total = 0;
  archive_entry* entry = nullptr;
  while (status == ARCHIVE_OK && (status = archive_read_next_header(reader.get(), &entry)) == ARCHIVE_OK) {
    const char* name = archive_entry_pathname(entry);
    const la_int64_t size = archive_entry_size(entry);
    total += static_cast<double>(size);
    if (name == nullptr || size < 0 || total > kMostGrowth * static_cast<double>(bytes.size())) break;
    require_memory(2 * total, source);
    const auto [member, is_new] = members.emplace(name, std::string(size, '\0'));
    if (!is_new || !read_zip_member(reader.get(), member->second)) break;
  }
  if (status != ARCHIVE_EOF) throw InputError(source + " is truncated or damaged");
  return members;
}

}  // namespace ilsvm
