// The baseline `svm`: the SVM subproblem on the inputs alone.
#include <fmt/core.h>

#include "model/learner.hpp"
#include "model/svm_settings.hpp"
#include "model/validation.hpp"

namespace ilsvm {
namespace {

Options linear_defaults(const Training& training) {
  Options options = training.options;
  options.inference.iterations = 1000;
  options.inference.tolerance = 1e-3;

  if (training.given->model.C) return options;
  const std::vector<Split> splits = validation_splits(
      training.margin.targets(), std::min<Index>(1500, 100000 / training.margin.outputs()), options.seed);
  const Features features = inputs_alone(training.inputs);
  options.model.C =
      choose_cost(features, training.margin, svm_settings_for(features, options), splits, training.progress)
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
  const Features features = inputs_alone(training.inputs);
  const SvmSettings settings = svm_settings_for(features, training.options);
  SvmSolution solution =
      SvmSolver(training.margin, settings).solve(features, {*inference.tolerance, limit, on_check});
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
          .posterior = {.learned = {{"duality_gap", gap}, {"bias_feature", settings.bias_feature}}},
          .termination = termination};
}

}  // namespace

Learner linear_learner() {
  return {linear_defaults, fit_linear,
          [](const State&, Index) { return std::shared_ptr<const FeatureMap>(); }};
}

}  // namespace ilsvm
