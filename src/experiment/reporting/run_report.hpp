#pragma once

#include <filesystem>

#include "experiment/run.hpp"

namespace ilsvm {

/// Adds report.html, importances.csv, plots/ and tables/ to a folder that has none of them.
void write_run_report(const RunResult& run, const std::filesystem::path& folder);

/// Replaces the report of a stored run. Reads its data again, and throws InputError if that has changed.
void rewrite_run_report(const std::filesystem::path& folder, const std::vector<Setting>& report_settings = {},
                        const MessageSink& warn = {});

}  // namespace ilsvm
