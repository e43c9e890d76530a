#pragma once

#include "experiment/sweep/data_pool.hpp"
#include "experiment/sweep/folder.hpp"

namespace ilsvm {

/// A digest of the sources that this library was built from.
const char* source_digest();

/// A digest of the config's settings, the contents of its data and the program.
std::string config_digest(const Config& config, DataPool& pool);

/// Whether the run takes its selected settings from SweepDesign::selection_config().
bool shares_selection(const SweepDesign& design, const Config& run);

/// A digest of all that decides a run's results.
std::string run_digest(const SweepDesign& design, Index run, DataPool& pool);

/// Reads the data and names each run. A run that the folder already has keeps its name. Throws if no run's
/// data can be read.
SweepManifest plan_sweep(SweepDesign design, DataPool& pool, const SweepFolder& folder);

}  // namespace ilsvm
