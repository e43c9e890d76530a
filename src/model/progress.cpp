#include "model/progress.hpp"

#include <atomic>
#include <exception>
#include <thread>

namespace ilsvm {
namespace {

constexpr Index kTraceColumns = 5;

Matrix<double> trace_table(const std::vector<Iteration>& trace) {
  Matrix<double> table(std::ssize(trace), kTraceColumns);
  for (Index i = 0; i < table.rows(); ++i) {
    const auto& [kl, likelihood, weights, margin] = trace[i].objective;
    std::ranges::copy(std::initializer_list<double>{kl, likelihood, weights, margin,
                                                    static_cast<double>(trace[i].active_features)},
                      table.row(i).begin());
  }
  return table;
}

}  // namespace

std::string_view to_string(Termination termination) {
  constexpr std::string_view kNames[] = {"converged", "completed", "iteration_limit", "stopped"};
  return kNames[static_cast<int>(termination)];
}

Progress::Progress(const Monitor& monitor, std::string stage) : monitor_(monitor), stage_(std::move(stage)) {
  if (stage_ != kTrainingStage || monitor.resume == nullptr) return;
  const Matrix<double>& table = monitor.resume->doubles("trace", State::kAnySize, kTraceColumns);
  for (Index i = 0; i < table.rows(); ++i) {
    trace_.push_back(
        {i + 1, {table(i, 0), table(i, 1), table(i, 2), table(i, 3)}, static_cast<Index>(table(i, 4))});
  }
  resume_ = std::make_unique<State>(monitor.resume->part("learner"));
}

bool Progress::record(const Objective& objective, Index active_features, Index limit,
                      const std::function<State()>& save) {
  trace_.push_back({iterations_done() + 1, objective, active_features});
  if (!monitor_.on_iteration) return true;
  ProgressEvent event{stage_, trace_.back(), limit, {}};
  if (stage_ == kTrainingStage && save) {
    event.save = [&] {
      State state;
      state.put("trace", trace_table(trace_));
      state.put("learner", save());
      return state;
    };
  }
  return monitor_.on_iteration(event);
}

void Progress::poll(std::string_view stage) const {
  if (monitor_.on_iteration) monitor_.on_iteration({.stage = stage});
}

void Progress::warn(const std::string& message) const {
  if (monitor_.warn) monitor_.warn(message);
}

Monitor Progress::auxiliary_monitor() const {
  if (!monitor_.on_iteration) return {};
  // When the caller abandons the fit, the other threads follow at their next event.
  struct Abandonment {
    std::exception_ptr reason;
    std::atomic<bool> happened = false;
  };
  return {.on_iteration = [pass_on = monitor_.on_iteration, caller = std::this_thread::get_id(),
                           abandonment = std::make_shared<Abandonment>()](const ProgressEvent& event) {
    if (abandonment->happened) std::rethrow_exception(abandonment->reason);
    try {
      if (std::this_thread::get_id() == caller) pass_on(event);
    } catch (...) {
      abandonment->reason = std::current_exception();
      abandonment->happened = true;
      throw;
    }
    return true;
  }};
}

}  // namespace ilsvm
