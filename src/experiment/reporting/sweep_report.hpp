#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/sweep/results.hpp"
#include "report/page.hpp"

namespace ilsvm {

report::Page sweep_page(const SweepResults& results);

/// Says how many runs left a hard constraint unmet, if any did.
std::optional<std::string> unmet_notice(const SweepResults& results);

/// A row for each cell, with the main results as mean ± deviation.
report::Table summary_table(const SweepResults& results);

}  // namespace ilsvm
