#pragma once

#include <optional>

#include "ilsvm/options.hpp"
#include "ilsvm/options/data.hpp"

namespace ilsvm {

/// Fills each Limit::entries and ConstraintOptions::pairs from its file, as fit() and measure_constraints()
/// need. A config and a stored model hold only the paths. `rows` is the highest row number that a pair may
/// have. The encoding and decimal mark of `data` serve a file that does not show its own. Throws InputError,
/// with the file and line.
void read_constraint_files(Options& options, std::optional<Index> rows = {}, const DataOptions& data = {});

}  // namespace ilsvm
