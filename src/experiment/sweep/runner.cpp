#include "experiment/sweep/runner.hpp"

#include <fmt/core.h>

#include "experiment/checkpoint_keeper.hpp"
#include "experiment/stopwatch.hpp"
#include "experiment/sweep/plan.hpp"
#include "ilsvm/experiment.hpp"
#include "io/store/files.hpp"
#include "io/store/json.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

struct Abandoned {};

/// Later warnings are left to the report and to each run's metrics.json.
constexpr std::size_t kMostWarnings = 5;
constexpr Index kFewRunsPerWorker = 4;

/// The path holds the run's digest, so a stored state is always one of the same run.
State saved_state(const std::filesystem::path& checkpoint) {
  try {
    return std::filesystem::exists(checkpoint) ? load_checkpoint(checkpoint).state : State{};
  } catch (const InputError&) {
    return {};  // starting afresh gives the same result
  }
}

}  // namespace

SweepOutcome SweepRunner::execute(const std::vector<Index>& runs) {
  total_ = std::ssize(runs);
  const std::vector<Index> ready = make_shared_selections(runs);
  RunQueue queue(ready, manifest_.design.repeats());
  if (!ready.empty()) monitor_.progress("runs", outcome_.failed, total_);
  // Runs that go side by side have a thread each. Among a few runs an odd one would leave the other threads
  // idle for long, so it goes first, with them all.
  const Index count = std::ssize(ready);
  const Index workers = affordable_workers();
  if (count % workers == 1 && count < kFewRunsPerWorker * workers) do_next(queue);
  parallel_workers(std::min(workers, count), [&] {
    while (do_next(queue)) {
    }
  });
  outcome_.left = total_ - outcome_.finished - outcome_.failed;
  return std::move(outcome_);
}

Index SweepRunner::affordable_workers() const {
  const double bytes_per_run = 100e6 + 3 * pool_.largest_bytes();
  return static_cast<Index>(
      std::clamp(memory_limit() / bytes_per_run, 1.0, static_cast<double>(available_threads())));
}

bool SweepRunner::do_next(RunQueue& queue) {
  const auto run = queue.take();
  if (!run) return false;
  const Stopwatch running;
  const bool finished = attempt(*run, [&] { train(*run); });
  queue.finish(*run, running.seconds());
  const std::lock_guard lock(mutex_);
  outcome_.finished += finished ? 1 : 0;
  if (monitor_.interrupted()) return false;
  monitor_.progress("runs", outcome_.finished + outcome_.failed, total_);
  return true;
}

std::vector<Index> SweepRunner::make_shared_selections(const std::vector<Index>& runs) {
  const SweepDesign& design = manifest_.design;
  std::vector<Index> ready;
  for (const Index run : runs) {
    const Index cell = run / design.repeats();
    const bool prepared = attempt(run, [&] {
      if (cell_choice_.contains(cell) || !shares_selection(design, design.cell_config(cell))) return;
      const Config config = design.selection_config(cell);
      const std::string digest = config_digest(config, pool_);
      if (!selections_.contains(digest)) {
        selections_[digest] =
            std::async(std::launch::deferred, &SweepRunner::stored_or_new_selection, this, config, digest);
      }
      cell_choice_.emplace(cell, &selections_[digest].get());
    });
    if (prepared) ready.push_back(run);
  }
  return ready;
}

Selection SweepRunner::stored_or_new_selection(const Config& config, const std::string& digest) {
  const std::filesystem::path path = folder_.selection_path(digest);
  if (std::filesystem::exists(path)) return to_selection(read_json(path));
  check_selection(config);
  const auto loaded = pool_.get(config);
  Monitor monitor = fit_monitor();
  monitor.on_iteration = [&, go_on = monitor.on_iteration](const ProgressEvent& event) {
    monitor_.progress(fmt::format("selection {}", selections_.size()), event.iteration.number, event.limit);
    return go_on(event);
  };
  Selection selection =
      select_settings(config, sample_run(loaded->data, config.data, config.options.seed).train, monitor);
  make_folder(path.parent_path());
  write_file(path, to_json(to_value(selection)));
  return selection;
}

void SweepRunner::train(Index number) {
  const SweepDesign& design = manifest_.design;
  const std::string& name = manifest_.run_names[number];
  const Config config = design.run_config(number);
  const auto loaded = pool_.get(config);
  if (!name.ends_with(run_digest(design, number, pool_))) {
    throw InputError("the data changed while the sweep was running");
  }
  const auto choice = cell_choice_.find(number / design.repeats());
  const std::filesystem::path checkpoint = folder_.checkpoint_path(name);
  CheckpointKeeper keeper(checkpoint, {Value::map(), Value::map(), saved_state(checkpoint)},
                          TrainRequest().checkpoint_seconds, fit_monitor());
  const RunResult result = run(config, loaded->data,
                               {.monitor = keeper.monitor(),
                                .note = note_sink(),
                                .load_seconds = loaded->seconds,
                                .selection = choice == cell_choice_.end() ? nullptr : choice->second,
                                .in_sweep = true});
  folder_.store_run(name, [&](const std::filesystem::path& staging) { write_run(result, staging); });
  std::filesystem::remove(checkpoint);
}

bool SweepRunner::attempt(Index run, const std::function<void()>& work) {
  try {
    if (const std::lock_guard lock(mutex_); monitor_.interrupted()) return false;
    work();
    return true;
  } catch (const Abandoned&) {
    return false;
  } catch (const std::exception& error) {
    record_failure(run, error);
    return false;
  }
}

void SweepRunner::record_failure(Index run, const std::exception& error) {
  const std::lock_guard lock(mutex_);
  ++outcome_.failed;
  if (dynamic_cast<const InputError*>(&error) == nullptr) outcome_.input_at_fault = false;
  monitor_.warn(fmt::format("run failed ({}): {}", manifest_.design.describe_run(run), error.what()));
  folder_.store_failure(manifest_.run_names[run], error.what());
}

Monitor SweepRunner::fit_monitor() {
  return {.on_iteration =
              [this](const ProgressEvent& /*event*/) {
                const std::lock_guard lock(mutex_);
                if (monitor_.interrupted()) throw Abandoned{};
                return true;
              },
          .warn = [this](const std::string& message) { warn_once(message); }};
}

MessageSink SweepRunner::note_sink() {
  if (const std::lock_guard lock(mutex_); std::exchange(noted_, true)) return {};
  return [this](const std::string& message) {
    const std::lock_guard lock(mutex_);
    monitor_.note("first run: " + message);
  };
}

void SweepRunner::warn_once(const std::string& message) {
  const std::lock_guard lock(mutex_);
  if (warned_.size() > kMostWarnings || !warned_.insert(message).second) return;
  monitor_.warn(warned_.size() > kMostWarnings ? "further warnings are in the report" : message);
}

}  // namespace ilsvm
