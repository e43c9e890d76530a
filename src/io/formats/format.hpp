#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "io/formats/table/reader.hpp"

namespace ilsvm {

bool is_array_format(Format format);

/// By the extension, below any of compression.
std::optional<Format> format_of_name(const std::filesystem::path& path);

/// The format is that of the options, or else of the name, or else of the training file, or else of the text.
std::unique_ptr<TableReader> open_table(const ReadRequest& request);

/// Reads all the rows, of which there must be some.
Table read_table(const ReadRequest& request);

}  // namespace ilsvm
