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
  std::vector<std::string> constraints = {};
  std::vector<std::string> unmet = {};  ///< those of them that are hard, and missed on the training rows
};

/// What a sweep's folder holds now.
struct SweepResults {
  SweepManifest manifest;
  std::vector<RunRecord> runs = {};
  /// The numbers that any run has, such as test.accuracy.
  std::vector<std::string> names = {};
  std::vector<std::string> constraints = {};  ///< likewise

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
  /// How many of the cell's runs left this hard constraint unmet or, without a name, any.
  Index unmet_runs(Index cell, const std::string& constraint = {}) const;
};

/// The name of one of a constraint's numbers, such as constraints.parity.dual.
std::string constraint_result(const std::string& constraint, const std::string& part);

SweepResults read_results(const SweepFolder& folder, SweepManifest manifest);

/// A row for each run.
std::string results_csv(const SweepResults& results);
/// A row for each cell.
std::string summary_csv(const SweepResults& results);

}  // namespace ilsvm
