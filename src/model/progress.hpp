#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ilsvm/progress.hpp"

namespace ilsvm {

inline constexpr std::string_view kTrainingStage = "training";

/// Keeps a fit's trace and talks to its monitor.
class Progress {
 public:
  /// Only kTrainingStage saves and resumes.
  Progress(const Monitor& monitor, std::string stage);

  /// The learner's own state to go on from, or null. The iterations before it are already in trace().
  const State* resume() const { return resume_.get(); }
  const std::vector<Iteration>& trace() const { return trace_; }
  Index iterations_done() const { return std::ssize(trace_); }

  /// Ends an iteration. `save` returns all that the learner needs to go on from here. False means stop.
  bool record(const Objective& objective, Index active_features, Index limit,
              const std::function<State()>& save);
  /// Lets the monitor interrupt, by throwing, long work that is no iteration.
  void poll(std::string_view stage) const;
  void warn(const std::string& message) const;
  /// A monitor for auxiliary fits, which passes their iterations on but not their warnings. Fits on
  /// other threads may use it too, and go unheard.
  Monitor auxiliary_monitor() const;

 private:
  Monitor monitor_;
  std::string stage_;
  std::vector<Iteration> trace_;
  std::unique_ptr<State> resume_;
};

}  // namespace ilsvm
