#pragma once

#include <string>
#include <vector>

#include "ilsvm/config.hpp"
#include "io/load_data.hpp"

// Each function finds settings that differ from their defaults and can have no effect. It returns a warning
// for each, and sets it back, so that the config that a run stores gives none.
namespace ilsvm {

/// Those of sampling, selection and reporting, in a run on these rows.
std::vector<std::string> reset_idle_settings(Config& config, const LoadedData& data, const RunData& rows,
                                             bool in_sweep);
/// Those that need a select.grid, or that it overrules.
std::vector<std::string> reset_idle_select_settings(Config& config);
/// Those that only a sweep's report reads.
std::vector<std::string> reset_idle_report_settings(Config& config);

}  // namespace ilsvm
