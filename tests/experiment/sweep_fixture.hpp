#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiment/sweep/sweep.hpp"
#include "support/scratch.hpp"

namespace ilsvm::test {

/// Three noisy classes with names that a page or a spreadsheet could take for code.
std::string awkward_classes_csv(Index rows, Index seed = 0);

/// A folder with data.csv, and a config for it that trains in milliseconds.
struct SweepFixture {
  explicit SweepFixture(const std::string& yaml);

  SweepOutcome sweep(Shard shard = {}, const SweepMonitor& monitor = {}) const {
    return run_sweep(config, out, shard, monitor);
  }
  void set(const std::string& assignment);
  /// The rows of a CSV file in `out` that has no quoted cells.
  std::vector<std::map<std::string, std::string>> table(const std::string& name) const;

  Scratch scratch;
  std::filesystem::path out = scratch.path() / "out";
  Config config;
};

}  // namespace ilsvm::test
