#pragma once

#include <filesystem>

#include "experiment/run.hpp"

namespace ilsvm {

/// Adds report.html, plots/ and tables/ to a folder.
void write_run_report(const RunResult& run, const std::filesystem::path& folder);

/// The same for a stored run. Reads its data again, and throws InputError if that has changed.
void rewrite_run_report(const std::filesystem::path& folder,
                        const std::vector<Setting>& report_settings = {});

}  // namespace ilsvm
