#pragma once

// The names of the files in a run's folder.
namespace ilsvm::run_files {

inline constexpr const char* kConfig = "config.yaml";
inline constexpr const char* kModel = "model.ilsvm";
inline constexpr const char* kPredictions = "predictions.csv";
inline constexpr const char* kTrace = "trace.csv";
inline constexpr const char* kReport = "report.html";
inline constexpr const char* kImportances = "importances.csv";
inline constexpr const char* kPlots = "plots";
inline constexpr const char* kTables = "tables";
/// Appears last, so a folder that has it holds a finished run.
inline constexpr const char* kMetrics = "metrics.json";
inline constexpr const char* kCheckpoint = "checkpoint.zip";

/// How those of text begin.
inline constexpr const char* kConfigHeader = "# `ilsvm train` on this file fits the same model again.\n";
inline constexpr const char* kTraceHeader =
    "iteration,objective,kl,likelihood,weights,margin,active_features";

}  // namespace ilsvm::run_files
