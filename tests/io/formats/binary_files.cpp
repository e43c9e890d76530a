#include "binary_files.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

namespace ilsvm::test {
namespace {

std::string packed(archive* writer, const Entries& entries) {
  std::string bytes(1 << 20, '\0');
  std::size_t used = 0;
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, contents] : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

}  // namespace

std::string npy(const std::string& descr, const std::string& shape, const std::string& values, bool fortran) {
  const std::string header = "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY" + std::string{1, 0, static_cast<char>(header.size()), 0} + header + values;
}

std::string zipped(const Entries& entries, const char* password) {
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  if (password != nullptr) {
    archive_write_set_options(writer, "zip:encryption=traditional");
    archive_write_set_passphrase(writer, password);
  }
  // In this locale, names are marked as UTF-8, as Python and macOS mark them.
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  std::string bytes = packed(writer, entries);
  uselocale(before);
  return bytes;
}

std::string compressed(const std::string& filter, const std::string& bytes) {
  archive* writer = archive_write_new();
  archive_write_set_format_raw(writer);
  archive_write_add_filter_by_name(writer, filter.c_str());
  return packed(writer, {{"data", bytes}});
}

}  // namespace ilsvm::test
