#pragma once

#include <string>
#include <vector>

#include "ilsvm/options/grid.hpp"

namespace ilsvm {

/// Settings that are changed together, under one name.
struct Variant {
  std::string name;
  std::vector<Setting> settings;
};

/// The seeds or splits on which each cell is repeated: a count, a list, or neither.
struct Repeats {
  Index count = 0;
  std::vector<Index> listed;

  bool empty() const { return count == 0 && listed.empty(); }
};

/// How often a sweep carries out the cross-validation of `select`.
enum class SweepSelection { each_run, each_cell, each_variant };

/// A cell is one variant at one point of the grid. It has a run for each seed and split.
struct SweepOptions {
  static constexpr Index kMostRuns = 100'000;

  std::vector<Variant> variants;
  Grid grid;
  Repeats seeds;
  Repeats splits;
  SweepSelection select = SweepSelection::each_run;

  bool empty() const { return variants.empty() && grid.empty() && seeds.empty() && splits.empty(); }
};

}  // namespace ilsvm
