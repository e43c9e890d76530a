#include "experiment/sweep/plan.hpp"

#include "experiment/run.hpp"
#include "io/formats/checksum.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

std::string short_digest(const std::string& text) { return sha256(text).substr(0, kDigestLength); }

/// Null for data that cannot be read. Its runs fail with the reason when their turn comes.
std::shared_ptr<const DataPool::Loaded> readable_data(const Config& config, DataPool& pool) {
  try {
    return pool.get(config);
  } catch (const InputError&) {
    return nullptr;
  }
}

void require_some_data(const SweepDesign& design, DataPool& pool) {
  for (Index cell = 0; cell < design.cells(); ++cell) {
    if (readable_data(design.cell_config(cell), pool)) return;
  }
  pool.get(design.cell_config(0));
}

/// Whether a shared selection sees rows that other runs are tested on.
bool selection_sees_test_rows(const SweepDesign& design, DataPool& pool) {
  for (Index run = 0; run < design.runs(); ++run) {
    const Config config = design.run_config(run);
    if (!shares_selection(design, config)) continue;
    const auto loaded = readable_data(config, pool);
    if (!loaded || loaded->data.test || config.data.test == kNoTest) continue;
    const Config chooser = design.selection_config(run / design.repeats());
    if (config.data.sampling.split != chooser.data.sampling.split) return true;
    if (loaded->data.splits.empty() && (config.options.seed != chooser.options.seed ||
                                        config.data.sampling.holdout != chooser.data.sampling.holdout)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string config_digest(const Config& config, DataPool& pool) {
  const auto loaded = readable_data(config, pool);
  return short_digest((loaded ? fingerprint(run_identity(config, loaded->data)) : to_yaml(config)) +
                      source_digest());
}

bool shares_selection(const SweepDesign& design, const Config& run) {
  return design.config().sweep.select != SweepSelection::each_run && !run.select.grid.empty();
}

std::string run_digest(const SweepDesign& design, Index run, DataPool& pool) {
  const Config config = design.run_config(run);
  const std::string own = config_digest(config, pool);
  if (!shares_selection(design, config)) return own;
  return short_digest(own + config_digest(design.selection_config(run / design.repeats()), pool));
}

SweepManifest plan_sweep(SweepDesign design, DataPool& pool, const SweepFolder& folder) {
  require_some_data(design, pool);
  std::map<std::string, std::string> names = folder.stored_runs();
  std::vector<std::string> run_names;
  for (Index run = 0; run < design.runs(); ++run) {
    const std::string digest = run_digest(design, run, pool);
    const std::string readable = report::file_stem(design.describe_run(run));
    run_names.push_back(names.try_emplace(digest, readable + "_" + digest).first->second);
  }
  std::vector<std::string> caveats;
  if (selection_sees_test_rows(design, pool)) {
    caveats.emplace_back(
        "Settings were cross-validated once, on the first run's training rows. Other runs split the data "
        "differently and are tested on some of those rows, so their scores may be slightly high. "
        "sweep.select: each-run avoids this.");
  }
  return {std::move(design), std::move(run_names), std::move(caveats)};
}

}  // namespace ilsvm
