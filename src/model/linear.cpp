// The baseline `svm`: the SVM subproblem on the inputs alone.
#include <fmt/core.h>

#include "model/learner.hpp"
#include "model/validation.hpp"

namespace ilsvm {
namespace {

Features inputs_alone(const Inputs& inputs) { return {{nullptr, inputs.rows(), 0, 0}, &inputs}; }

SvmSettings linear_settings(const Options& options) {
  return {.C = options.model.C.value_or(1),
          .common_variance = options.model.common_variance.value_or(0),
          .seed = options.seed};
}

Options linear_defaults(const Training& training) {
  Options options = training.options;
  options.inference.iterations = 1000;
  options.inference.tolerance = 1e-3;
  if (training.margin.targets().tasks > 0) options.model.common_variance = kDefaultCommonVariance;
  if (training.given->model.C) return options;
  const std::vector<Split> splits = validation_splits(training.margin.targets(), 1500, options.seed);
  options.model.C = choose_cost(inputs_alone(training.inputs), training.margin, linear_settings(options),
                                splits, training.progress)
                        .C;
  return options;
}

// The solve keeps no checkpoint: a resumed fit repeats it, with the same result.
Learned fit_linear(const Training& training) {
  const InferenceOptions& inference = training.options.inference;
  const Index limit = *inference.iterations;
  bool stopped = false;
  const auto on_check = [&](double weights, double margin, double /*dual*/) {
    stopped = !training.progress.record({.weights = weights, .margin = margin}, 0, limit, {});
    return !stopped;
  };
  SvmSolution solution = SvmSolver(training.margin, linear_settings(training.options))
                             .solve(inputs_alone(training.inputs), {*inference.tolerance, limit, on_check});
  Termination termination = Termination::iteration_limit;
  if (*inference.tolerance == 0) termination = Termination::completed;
  if (solution.converged) termination = Termination::converged;
  if (stopped) termination = Termination::stopped;
  const double gap = solution.primal() > 0 ? 1 - solution.dual / solution.primal() : 0;
  if (termination == Termination::iteration_limit) {
    training.progress.warn(
        fmt::format("the SVM did not converge in {} passes: its duality gap is {:.2g} of the objective, and "
                    "the tolerance {:g}. "
                    "Raise inference.iterations, or lower model.C",
                    limit, gap, *inference.tolerance));
  }
  return {.classifier = std::move(solution.classifier),
          .posterior = {.learned = {{"duality_gap", gap}}},
          .termination = termination};
}

}  // namespace

Learner linear_learner() {
  return {linear_defaults, fit_linear,
          [](const State&, Index) { return std::shared_ptr<const FeatureMap>(); }};
}

}  // namespace ilsvm
