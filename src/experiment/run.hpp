#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiment/selection.hpp"
#include "ilsvm/config.hpp"
#include "ilsvm/metrics.hpp"
#include "ilsvm/model.hpp"
#include "io/load_data.hpp"

// Any number of runs may go on at once, on different threads.
namespace ilsvm {

struct RunContext {
  Monitor monitor;
  MessageSink note;  ///< receives what was decided about the data and the settings
  double load_seconds = 0;
  /// A choice that was made earlier, to use in place of cross-validating again.
  const Selection* selection = nullptr;
  /// A sweep's runs share settings, which need only have an effect in some of them.
  bool in_sweep = false;
};

struct RunResult {
  /// Gives the same model again: derived and selected settings are written out, and the grids are gone.
  Config config;
  RunData data;
  Fit fit;
  Matrix<double> answers;  ///< for the test rows or, without any, the training rows
  Metrics judged;          ///< of those answers
  Value metrics;           ///< the contents of metrics.json; docs/commands.md lists them
};

/// How the warning of that begins.
inline constexpr std::string_view kNoBetterThanConstant = "the model does no better than a constant answer";

/// Splits, selects, fits and evaluates. config.sweep plays no part.
RunResult run(const Config& config, const LoadedData& data, const RunContext& context = {});

/// Writes config.yaml, model.ilsvm, predictions.csv, trace.csv and metrics.json.
void write_results(const RunResult& result, const std::filesystem::path& folder);
/// Adds the report to those, unless report.enabled is false.
void write_report(const RunResult& result, const std::filesystem::path& folder);
/// Both, in an empty folder, with the list by which a later run knows the files.
void write_run(const RunResult& result, const std::filesystem::path& folder);

struct StoredRun {
  Config config;
  Value metrics;
  std::vector<Iteration> trace;
};

/// Whether the folder holds a finished run.
bool has_run(const std::filesystem::path& folder);
StoredRun read_run(const std::filesystem::path& folder);
/// The places, in order, that predictions.csv gives its rows. Empty unless it has `count` of them.
std::vector<Index> read_test_rows(const std::filesystem::path& folder, Index count);

/// The files that a run read: its data, and the config file if there is one.
std::vector<std::filesystem::path> input_files(const LoadedData& data,
                                               const std::filesystem::path& config_file = {});

/// All that decides a run's results: its settings by dotted key, without threads, sweep and report, and the
/// checksums of its files. metrics.json holds the SHA-256 of this as "fingerprint".
Value run_identity(const Config& config, const LoadedData& data);
std::string fingerprint(const Value& identity);

}  // namespace ilsvm
