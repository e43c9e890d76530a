#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiment/sweep/estimate.hpp"
#include "experiment/sweep/folder.hpp"

namespace ilsvm {

struct RunRecord {
  enum class Status { finished, failed, missing };

  Status status = Status::missing;
  std::string error = {};
  std::string termination = {};
  std::vector<double> numbers = {};  ///< by SweepResults::names; NaN, or absent at the end, where it has none
  std::vector<Setting> selected = {};
  std::vector<std::string> warnings = {};
};

/// What a sweep's folder holds now.
struct SweepResults {
  SweepManifest manifest;
  std::vector<RunRecord> runs = {};
  /// The numbers that any run has, such as test.accuracy.
  std::vector<std::string> names = {};

  const SweepDesign& design() const { return manifest.design; }
  bool has(const std::string& name) const;
  /// NaN where the run has no such number.
  double number(Index run, const std::string& name) const;
  /// Over the cell's finished runs.
  Estimate estimate(Index cell, const std::string& name) const;
  /// The cell minus its baseline, over the seeds and splits that both have finished. Empty for a baseline.
  Estimate difference(Index cell, const std::string& name) const;
  /// Likewise, minus any other cell.
  Estimate difference(Index cell, Index other, const std::string& name) const;
  std::vector<Index> with_status(RunRecord::Status status) const;
};

SweepResults read_results(const SweepFolder& folder, SweepManifest manifest);

/// A row for each run.
std::string results_csv(const SweepResults& results);
/// A row for each cell.
std::string summary_csv(const SweepResults& results);

}  // namespace ilsvm
