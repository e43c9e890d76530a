// The baseline `svm`: the SVM subproblem on the inputs alone.
#include <fmt/core.h>

#include "model/learner.hpp"
#include "model/svm_settings.hpp"
#include "model/validation.hpp"

namespace ilsvm {
namespace {

Options linear_defaults(const Training& training) {
  Options options = training.options;
  // Small problems can afford the many passes that a nearly exact fit needs.
  const Index work =
      (training.inputs.raw().stored_values() + 16 * training.inputs.rows()) * training.margin.outputs();
  options.inference.iterations = std::clamp<Index>(2'000'000'000 / work, 1000, 20000);
  options.inference.tolerance = 1e-3;

  const ModelOptions& given = training.given->model;
  if (given.C && (given.epsilon || !options.model.epsilon)) return options;
  const std::vector<Split> splits = validation_splits(
      training.margin.targets(), std::min<Index>(1500, 100000 / training.margin.outputs()), options.seed);
  const Features features = inputs_alone(training.inputs);
  const SvmSettings settings = svm_settings_for(features, options);
  options.model.C = choose_cost(features, training.margin, settings, splits, training.progress).C;
  if (!options.model.epsilon || splits.empty()) return options;

  // A tube wider than the noise lets the prior flatten the slopes, so a fit without one measures the noise.
  const Margin tubeless(training.margin.targets(), {.loss = training.margin.settings().loss});
  HeldOutSvms svms(features, tubeless, settings, splits);
  const auto epsilon =
      svms.solve(*options.model.C, settings.common_variance, {.gap = 0.03, .passes = 30}).efficient_epsilon();
  options.model.epsilon = std::min(*options.model.epsilon, epsilon.value_or(1));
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
