#pragma once

#include <string>

#include "io/load_data.hpp"

namespace ilsvm {

/// How options.train or options.name would be read: its size, a line for each column, and what was decided.
/// Unlike load_data(), it needs no target.
std::string describe_data(const DataOptions& options, const DownloadProgress& progress = {});

}  // namespace ilsvm
