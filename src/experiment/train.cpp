#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <set>

#include "experiment/checkpoint_keeper.hpp"
#include "experiment/data_request.hpp"
#include "experiment/run.hpp"
#include "experiment/run_files.hpp"
#include "experiment/run_folder.hpp"
#include "experiment/stopwatch.hpp"
#include "ilsvm/experiment.hpp"
#include "ilsvm/model_file.hpp"
#include "io/store/checkpoint.hpp"
#include "io/store/json.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

void tell(const MessageSink& sink, const std::string& message) {
  if (sink) sink(message);
}

std::filesystem::path latest_interrupted(const TrainRequest& request, const Value& identity) {
  std::set<std::filesystem::path, std::greater<>> candidates;
  std::error_code no_runs;
  for (const auto& entry : std::filesystem::directory_iterator(kRunsFolder, no_runs)) {
    if (entry.path().filename().string().starts_with(request.name + "-")) candidates.insert(entry.path());
  }
  for (const std::filesystem::path& folder : candidates) {
    try {
      if (identity_difference(load_checkpoint(folder / run_files::kCheckpoint), identity).empty())
        return folder;
    } catch (const InputError&) {
      continue;  // finished, or not one to go on from
    }
  }
  throw InputError(fmt::format(
      "{}/ holds no unfinished run of these settings and data; name its folder with --out", kRunsFolder));
}

State resumed_state(const RunFolder& folder, const Value& identity) {
  Checkpoint stored = load_checkpoint(folder.checkpoint_path());
  const std::string difference = identity_difference(stored, identity);
  if (!difference.empty()) {
    throw InputError(fmt::format("cannot resume '{}': that run had {}", folder.path().string(), difference));
  }
  return std::move(stored.state);
}

/// The folder's finished run, if it is this one.
std::optional<TrainedRun> finished_run(const std::filesystem::path& folder, const Value& identity) {
  if (!has_run(folder)) return std::nullopt;
  Value metrics = read_json(folder / run_files::kMetrics);
  const Value* stored = metrics.find("fingerprint");
  if (stored == nullptr || !stored->is(fingerprint(identity))) return std::nullopt;
  return TrainedRun{folder, load_model(folder / run_files::kModel), std::move(metrics)};
}

/// A call of train(), with its data loaded.
struct Job {
  const Config& config;
  const TrainRequest& request;
  const TrainObserver& observer;
  LoadedData data;
  double load_seconds;
  Value identity;
};

Job load_job(const Config& config, const TrainRequest& request, const TrainObserver& observer) {
  const ThreadLimit limit(config.options.threads);
  const Stopwatch loading;
  LoadedData data = DataRequest(config).load(observer.on_download);
  const double seconds = loading.seconds();
  Value identity = run_identity(config, data);
  return {config, request, observer, std::move(data), seconds, std::move(identity)};
}

/// Nothing in the folder changes until the results are safely written. They survive a failure of the report.
void publish_run(const Job& job, const RunResult& result, const RunFolder& folder) {
  const StagedFolder staged(folder.path() / "results");
  const auto publish = [&] {
    folder.publish(staged, input_files(job.data, job.request.config_file), job.observer.warn);
  };
  write_results(result, staged.path());
  try {
    write_report(result, staged.path());
  } catch (const std::exception& error) {
    publish();
    throw std::runtime_error(fmt::format("the results are in '{}', but the report failed: {}",
                                         folder.path().string(), error.what()));
  }
  publish();
}

TrainedRun run_job(const Job& job, const RunFolder& folder, State resumed) {
  const TrainObserver& observer = job.observer;
  folder.require_replaceable(job.config, input_files(job.data, job.request.config_file));
  if (observer.on_start) observer.on_start(folder.path());
  Checkpoint start{job.config.to_value(), job.identity, std::move(resumed)};
  // A checkpoint is there from the start, so that whatever a killed run leaves is known to be its own.
  if (start.state.arrays().empty()) save_checkpoint(start, folder.checkpoint_path());
  CheckpointKeeper keeper(folder.checkpoint_path(), std::move(start), job.request.checkpoint_seconds,
                          {observer.on_iteration, observer.warn});
  try {
    RunResult result = run(job.config, job.data, {keeper.monitor(), observer.note, job.load_seconds});
    publish_run(job, result, folder);
    return {folder.path(), result.fit.model, std::move(result.metrics)};
  } catch (...) {
    if (!keeper.has_saved()) folder.remove_checkpoint();
    throw;
  }
}

TrainedRun resume_job(const Job& job, const RunFolder& folder) {
  if (std::ranges::contains(job.data.files, "", &SourceFile::sha256)) {
    throw InputError("cannot resume with data from a pipe, which may have changed; save it to a file");
  }
  State resumed = folder.has_checkpoint() ? resumed_state(folder, job.identity) : State();
  if (auto finished = finished_run(folder.path(), job.identity)) {
    folder.remove_checkpoint();
    tell(job.observer.note, fmt::format("the run in '{}' has already finished", folder.path().string()));
    return *std::move(finished);
  }
  if (folder.has_checkpoint()) {
    tell(job.observer.note, fmt::format("resuming the run in '{}'{}", folder.path().string(),
                                        resumed.arrays().empty() ? ", from its start" : ""));
  } else if (!job.request.overwrite) {
    folder.require_vacant();
  }
  return run_job(job, folder, std::move(resumed));
}

}  // namespace

TrainedRun train(const Config& config, const TrainRequest& request, const TrainObserver& observer) {
  check_selection(config);
  if (!config.sweep.empty()) tell(observer.note, "this is one run; `ilsvm sweep` runs the config's sweep");
  std::optional<RunFolder> folder;
  if (!request.folder.empty()) folder.emplace(request.folder);
  if (folder && !request.resume) {
    if (!request.overwrite) folder->require_vacant();
    folder->require_replaceable(config, {request.config_file, config.data.train, config.data.test});
  }

  const Job job = load_job(config, request, observer);
  if (!folder && request.resume) folder.emplace(latest_interrupted(request, job.identity));
  if (!folder) folder.emplace(make_fresh_folder(request.name), /*fresh=*/true);
  if (request.resume) return resume_job(job, *folder);
  return run_job(job, *folder, State());
}

Config interrupted_config(const std::filesystem::path& folder) {
  if (has_run(folder) && !std::filesystem::exists(folder / run_files::kCheckpoint)) {
    throw InputError(fmt::format("the run in '{}' has already finished", folder.string()));
  }
  Config config;
  config.set(flatten_settings(load_checkpoint(folder / run_files::kCheckpoint).config));
  return config;
}

}  // namespace ilsvm
