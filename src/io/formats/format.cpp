#include "io/formats/format.hpp"

#include <algorithm>
#include <map>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/array_choice.hpp"
#include "io/formats/text/libsvm_indices.hpp"
#include "io/formats/text/text_reader.hpp"

namespace ilsvm {
namespace {

std::optional<Format> format_named(std::string_view name) {
  const auto found = std::ranges::find(kFormatNames, name);
  if (found == kFormatNames.end()) return std::nullopt;
  return static_cast<Format>(found - kFormatNames.begin());
}

/// For names such as iris.data and a9a.t.
Format format_of_text(std::string_view text) {
  for (Index lines = 0; !text.empty() && lines < 1000; ++lines, text.remove_prefix(text.find('\n') + 1)) {
    std::string_view line = unpadded(text.substr(0, text.find('\n')));
    if (line.empty() || line[0] == '%' || line[0] == '#' || as_number(line)) continue;
    if (lines == 0 && counted_rows(line)) continue;
    if (folded(line.substr(0, 9)) == "@relation") return Format::arff;
    line = unpadded(line.substr(0, line.find('#')));
    const std::size_t colon = line.rfind(':');
    const std::string_view before = line.substr(0, colon);
    const bool pair = colon != std::string_view::npos &&
                      as_whole_number(before.substr(before.find_last_of(" \t") + 1)) &&
                      as_number(unpadded(line.substr(colon + 1)));
    const std::string_view start = line.substr(0, line.find(':'));
    return pair && start.find_first_not_of("0123456789+-.,eE \tqid") == std::string_view::npos
               ? Format::libsvm
               : Format::csv;
  }
  return Format::csv;
}

}  // namespace

bool is_array_format(Format format) {
  return format == Format::idx || format == Format::mat || format == Format::npy || format == Format::npz;
}

std::optional<Format> format_of_name(const std::filesystem::path& path) {
  std::filesystem::path name = folded(path.filename().string());
  for (const char* packed : {".gz", ".bz2", ".xz", ".zst", ".zip"}) {
    if (name.extension() == packed) name.replace_extension();
  }
  const std::string extension = name.has_extension() ? name.extension().string().substr(1) : "";
  if (extension == "svm" || extension == "svmlight") return Format::libsvm;
  if (name.string().ends_with("-ubyte")) return Format::idx;
  if (extension == "xlsx" || extension == "xls" || extension == "ods" || extension == "parquet") {
    throw InputError(path.string() + ": ilsvm does not read ." + extension + " files; save it as CSV");
  }
  return format_named(extension);
}

std::unique_ptr<TableReader> open_table(const ReadRequest& request) {
  const FileLayout trained =
      request.schema != nullptr
          ? FileLayout{.format = request.schema->layout.format, .encoding = request.schema->layout.encoding}
          : FileLayout{};
  std::optional<Format> format =
      request.options.format ? request.options.format : format_of_name(request.path);
  if (!format) format = format_named(trained.format);

  std::unique_ptr<TableReader> reader;
  if (format && is_array_format(*format)) {
    reader = open_arrays(request, *format);
  } else {
    const std::string encoding = request.options.encoding.value_or(trained.encoding);
    ByteSource bytes = ByteSource::open(request.path);
    if (request.sha256 != nullptr) bytes.hash_into(*request.sha256);
    TextSource text(std::move(bytes), encoding);
    if (!format) format = format_of_text(text.peek());
    if (format == Format::tsv) format = Format::csv;
    if (!text.has_byte_order_mark()) request.report.used_keys.insert("data.encoding");
    if (format == Format::libsvm && !request.labels.empty()) {
      throw InputError(
          request.path.string() +
          " is a LIBSVM file, whose targets start its rows and cannot come from a file of labels");
    }
    const auto open = format == Format::csv ? open_csv : format == Format::arff ? open_arff : open_libsvm;
    reader = open(request, std::move(text));
    reader->table().layout.encoding = encoding;
  }
  reader->table().layout.format = kFormatNames[static_cast<std::size_t>(*format)];
  return reader;
}

Table read_table(const ReadRequest& request) {
  const std::unique_ptr<TableReader> reader = open_table(request);
  while (reader->read()) {
  }
  if (reader->table().rows == 0) throw InputError(request.path.string() + " has no rows");
  return std::move(reader->table());
}

}  // namespace ilsvm
