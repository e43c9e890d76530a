#pragma once

#include <future>
#include <map>
#include <mutex>
#include <set>

#include "experiment/sweep/data_pool.hpp"
#include "experiment/sweep/run_queue.hpp"
#include "experiment/sweep/sweep.hpp"

namespace ilsvm {

/// Carries out some of a sweep's runs, side by side, and stores each as it ends.
class SweepRunner {
 public:
  SweepRunner(const SweepManifest& manifest, const SweepFolder& folder, DataPool& pool,
              const SweepMonitor& monitor)
      : manifest_(manifest), folder_(folder), pool_(pool), monitor_(monitor) {}

  SweepOutcome execute(const std::vector<Index>& runs);

 private:
  /// Returns the runs that can go ahead.
  std::vector<Index> make_shared_selections(const std::vector<Index>& runs);
  Selection stored_or_new_selection(const Config& config, const std::string& digest);
  /// False when the queue is empty or the sweep is interrupted.
  bool do_next(RunQueue& queue);
  void train(Index run);
  /// Records what `work` throws as the run's failure. True if it ran to its end.
  bool attempt(Index run, const std::function<void()>& work);
  void record_failure(Index run, const std::exception& error);
  Monitor fit_monitor();
  /// What was decided about the data is much the same in every run, so only the first run's notes are shown.
  MessageSink note_sink();
  void warn_once(const std::string& message);
  Index affordable_workers() const;

  const SweepManifest& manifest_;
  const SweepFolder& folder_;
  DataPool& pool_;
  const SweepMonitor& monitor_;
  /// By digest. A future also keeps a failure, which every run that shares the selection then records.
  std::map<std::string, std::shared_future<Selection>> selections_;
  std::map<Index, const Selection*> cell_choice_;
  Index total_ = 0;

  std::mutex mutex_;  ///< guards the monitor and what follows
  std::set<std::string> warned_;
  bool noted_ = false;
  SweepOutcome outcome_;
};

}  // namespace ilsvm
