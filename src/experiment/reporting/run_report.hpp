#pragma once

#include <filesystem>

#include "ilsvm/model.hpp"
#include "ilsvm/options/report.hpp"

namespace ilsvm {

/// Adds report.html, plots/ and tables/ to a run's folder, which already holds config.yaml, metrics.json and
/// trace.csv. `test` may be null.
void write_run_report(const std::filesystem::path& folder, const ReportOptions& options, const Model& model,
                      const Dataset& train, const Dataset* test);

}  // namespace ilsvm
