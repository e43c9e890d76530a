#include "experiment/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "experiment/idle_settings.hpp"
#include "experiment/reporting/sweep_report.hpp"
#include "experiment/sweep/plan.hpp"
#include "experiment/sweep/runner.hpp"
#include "io/store/files.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

SweepMonitor with_every_member(SweepMonitor monitor) {
  if (!monitor.progress) monitor.progress = [](std::string_view, Index, Index) {};
  if (!monitor.interrupted) monitor.interrupted = [] { return false; };
  if (!monitor.note) monitor.note = [](const std::string&) {};
  if (!monitor.warn) monitor.warn = [](const std::string&) {};
  return monitor;
}

void claim_folder(const SweepFolder& folder, const SweepManifest& manifest, const SweepMonitor& monitor) {
  folder.prepare();
  folder.remove_leftovers();
  if (const auto earlier = folder.write_manifest(manifest)) {
    monitor.note(
        fmt::format("The sweep, its data or the program has changed. Earlier runs stay in runs/, and "
                    "their tables are now in {}",
                    earlier->string()));
  }
  for (const std::string& caveat : manifest.caveats) monitor.warn(caveat);
}

void warn_of_idle_selection(const SweepDesign& design, const MessageSink& warn) {
  for (Index cell = 0; cell < design.cells(); ++cell) {
    if (!design.cell_config(cell).select.grid.empty()) return;
  }
  Config config = design.cell_config(0);
  config.sweep.select = design.config().sweep.select;
  for (const std::string& warning : reset_idle_select_settings(config)) warn(warning);
}

std::vector<Index> unfinished_runs(const SweepFolder& folder, const SweepManifest& manifest,
                                   std::vector<Index> runs) {
  constexpr Index kFinished = -1;
  parallel_for(std::ssize(runs), [&](Index i) {
    if (folder.finished_run(manifest.run_names[runs[i]])) runs[i] = kFinished;
  });
  std::erase(runs, kFinished);
  return runs;
}

bool every_run_has_ended(const SweepFolder& folder, const SweepManifest& manifest) {
  return std::ranges::all_of(manifest.run_names, [&](const std::string& name) {
    return has_run(folder.run_path(name)) || folder.failure(name);
  });
}

}  // namespace

Shard Shard::parse(const std::string& text) {
  const std::size_t slash = text.find('/');
  const auto index = Value(text.substr(0, slash)).as_integer();
  const auto count = Value(slash == std::string::npos ? "" : text.substr(slash + 1)).as_integer();
  if (!index || !count || *count < 1 || *index < 0 || *index > *count) {
    throw InputError(fmt::format("a shard is I/N with I from 1 to N, or from 0 to N - 1, not '{}'", text));
  }
  return {*index, *count};
}

SweepOutcome run_sweep(const Config& config, const std::filesystem::path& path, Shard shard,
                       const SweepMonitor& given_monitor, const std::filesystem::path& config_file) {
  const ThreadLimit threads(config.options.threads);
  const SweepMonitor monitor = with_every_member(given_monitor);
  if (config.sweep.empty()) monitor.note("the config has no sweep section, so this is a single run");
  DataPool pool(monitor.download);
  SweepManifest manifest = plan_sweep(SweepDesign(config), pool, SweepFolder(path));
  Paths inputs = pool.files();
  inputs.push_back(config_file);
  const SweepFolder folder(path, std::move(inputs));
  claim_folder(folder, manifest, monitor);
  warn_of_idle_selection(manifest.design, monitor.warn);

  std::vector<Index> own;
  for (Index run = 0; run < manifest.design.runs(); ++run) {
    if (shard.owns(run)) own.push_back(run);
  }
  const std::vector<Index> pending = unfinished_runs(folder, manifest, own);
  SweepOutcome outcome = SweepRunner(manifest, folder, pool, monitor).execute(pending);
  outcome.reused = std::ssize(own) - std::ssize(pending);
  if (shard.count == 1 || every_run_has_ended(folder, manifest)) {
    outcome.results = merge_sweep(folder, std::move(manifest), monitor.warn);
  }
  return outcome;
}

SweepResults merge_sweep(const SweepFolder& folder, SweepManifest manifest, const MessageSink& warn) {
  SweepResults results = read_results(folder, std::move(manifest));
  const StagedFolder staged(folder.path() / "tables");
  write_file(staged.path() / "results.csv", results_csv(results));
  write_file(staged.path() / "summary.csv", summary_csv(results));
  sweep_page(results).write(staged.path());
  folder.outputs().publish(staged.path(), {}, warn);
  return results;
}

}  // namespace ilsvm
