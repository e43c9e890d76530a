#include "inference/driver.hpp"

#include <fmt/core.h>

#include <cmath>

namespace ilsvm {
namespace {

constexpr Index kTraceColumns = 5;

/// How far a fit has come.
struct Course {
  std::vector<Iteration> trace;
  double work = 0;
  std::optional<Termination> end;

  State state() const {
    Matrix<double> table(std::ssize(trace), kTraceColumns);
    for (const auto& [number, terms, active] : trace) {
      const std::array row{terms.kl, terms.likelihood, terms.weights, terms.margin,
                           static_cast<double>(active)};
      std::ranges::copy(row, table.row(number - 1).begin());
    }
    State state;
    state.put("trace", std::move(table));
    state.put("work", work);
    if (end) state.put("end", static_cast<double>(*end));
    return state;
  }

  void restore(const State& state) {
    const Matrix<double>& table = state.doubles("trace", State::kAnySize, kTraceColumns);
    for (Index i = 0; i < table.rows(); ++i)
      trace.push_back(
          {i + 1, {table(i, 0), table(i, 1), table(i, 2), table(i, 3)}, static_cast<Index>(table(i, 4))});
    work = state.number("work");
    if (state.has("end")) end = static_cast<Termination>(state.count("end") % 4);
  }

  /// The stopping rule. As in the paper, it needs two iterations unless there is a bound.
  void advance(const Algorithm::Status& status, const InferenceOptions& options) {
    const double total = status.objective.total();
    const double reference =
        status.lower_bound.value_or(trace.empty() ? HUGE_VAL : trace.back().objective.total());
    const double tolerance = *options.tolerance;
    work += status.work;
    end = status.end;
    if (tolerance > 0 && std::abs(total - reference) <= tolerance * status.scale.value_or(std::abs(total)))
      end = Termination::converged;
    if (!end && work >= static_cast<double>(*options.iterations))
      end = tolerance > 0 ? Termination::iteration_limit : Termination::completed;
  }
};

}  // namespace

std::string_view to_string(Termination termination) {
  constexpr std::string_view kNames[] = {"converged", "completed", "iteration_limit", "stopped"};
  return kNames[static_cast<int>(termination)];
}

Summary drive(Algorithm& algorithm, const InferenceOptions& options, const Monitor& monitor) {
  Course course;
  if (monitor.resume != nullptr) course.restore(*monitor.resume);
  const auto save = [&] {
    State state = course.state();
    state.put("algorithm", algorithm.state());
    return state;
  };
  while (!course.end) {
    Algorithm::Status status = algorithm.step(std::ssize(course.trace));
    if (!std::isfinite(status.objective.total()))
      throw InputError(
          "the objective overflowed: let preprocess.scale scale the inputs, or lower amortized.rate");
    course.advance(status, options);
    if (course.end) algorithm.finish(status);
    course.trace.push_back({std::ssize(course.trace) + 1, status.objective, status.active_features});
    ProgressEvent event{"training", course.trace.back(), *options.iterations, {}};
    if (algorithm.resumes()) event.save = save;
    if (monitor.on_iteration && !monitor.on_iteration(event)) course.end = Termination::stopped;
  }
  if (course.end == Termination::iteration_limit && monitor.warn) {
    monitor.warn(fmt::format(
        "the fit did not converge in {} iterations, to the tolerance {:g}; raise inference.iterations or "
        "inference.tolerance, or lower model.C",
        *options.iterations, *options.tolerance));
  }
  return {std::move(course.trace), *course.end};
}

}  // namespace ilsvm
