#include <fmt/core.h>

#include "ibp/births.hpp"
#include "ibp/moves.hpp"
#include "ibp/search.hpp"
#include "model/mean_field/alternation.hpp"
#include "model/mean_field/defaults.hpp"
#include "model/mean_field/row_inference.hpp"
#include "numeric/memory.hpp"

// iLSVM by truncated mean field, the paper's Algorithm 3, and its two-stage baseline. See docs/model.md.
namespace ilsvm {
namespace {

Index most_features(const Options& options) {
  return options.model.truncation.value_or(
      std::max(*options.mean_field.max_truncation, options.model.initial_truncation.value_or(0)));
}

FactorModel model_without_features(const Training& training) {
  const MeanFieldOptions& options = training.options.mean_field;
  const bool noise_per_row = options.noise == Noise::per_row;
  if (noise_per_row && options.noise_variance) {
    throw InputError(
        "mean_field.noise_variance fixes the variance that mean_field.noise: per-row would estimate; "
        "set only one of them");
  }
  const Inputs& inputs = training.inputs;
  const Index features = most_features(training.options);
  const auto width = static_cast<double>(features);
  require_memory(width * (16.0 * static_cast<double>(inputs.rows()) +
                          64.0 * (static_cast<double>(inputs.cols()) + width)),
                 fmt::format("mean field with {} features", features));
  return {inputs,
          input_moments(inputs),
          {.factors = {options.noise_variance, options.weight_variance, options.offset},
           .alpha = training.options.model.alpha,
           .noise_per_row = noise_per_row}};
}

void learn_feature_count(const Training& training, FactorModel& model) {
  const Index most = most_features(training.options);
  const auto poll = [&] { training.progress.poll("searching for features"); };
  const bool finished = search_features(model, {.most_features = most,
                                                .effort = training.options.mean_field.search_effort,
                                                .seed = training.options.seed,
                                                .poll = poll});
  if (training.options.model.truncation && model.features() == most) return;
  if (model.features() == most) {
    training.progress.warn(fmt::format(
        "the search for features stopped at its limit of {}; raise mean_field.max_truncation to allow more",
        most));
  } else if (!finished) {
    training.progress.warn(fmt::format(
        "the search for features used up its share of work at {} features, while moves still lowered the "
        "objective; raise mean_field.search_effort to let it go on",
        model.features()));
  }
}

/// The features from which the iterations start, found without labels.
FactorModel starting_model(const Training& training) {
  const ModelOptions& options = training.options.model;
  FactorModel model = model_without_features(training);
  bool searches = prunes_features(training.options);
  if (const auto count = options.truncation ? options.truncation : options.initial_truncation) {
    const Residual residual(model, *count, training.options.seed);
    model.replace_features(sorted_by_usage(residual.features(*count)));
    // Inputs with as many components above the noise as the limit allows leave no feature spurious.
    if (options.truncation && residual.signal_rank() >= *count) searches = false;
  }
  if (searches) learn_feature_count(training, model);
  return model;
}

Termination iterate_to_convergence(const Training& training, Alternation& alternation) {
  const Index limit = *training.options.inference.iterations;
  const double tolerance = *training.options.inference.tolerance;
  Progress& progress = training.progress;
  // As in the paper, the rule compares two iterations, so there are at least two.
  const auto converged = [&](Index done) {
    return tolerance > 0 && done > 1 && alternation.relative_gain() < tolerance;
  };
  const auto ended = [&](Index done) { return converged(done) || done >= limit; };
  while (!ended(progress.iterations_done())) {
    alternation.iterate();
    if (ended(progress.iterations_done() + 1)) alternation.finish();
    const auto save = [&] { return alternation.state(); };
    if (!progress.record(alternation.objective(), alternation.model().active(), limit, save)) {
      return Termination::stopped;
    }
  }
  if (converged(progress.iterations_done())) return Termination::converged;
  if (tolerance == 0 || alternation.relative_gain() < tolerance) return Termination::completed;
  progress.warn(
      fmt::format("mean field did not converge in {} iterations: the last lowered the objective by a share "
                  "of {:.2g}, and the tolerance is {:.2g}; raise inference.iterations or inference.tolerance",
                  limit, alternation.relative_gain(), tolerance));
  return Termination::iteration_limit;
}

Posterior summarise_posterior(const FactorModel& model) {
  const std::vector<float> usage = model.usage();
  return {.stick_a = model.sticks().a(),
          .stick_b = model.sticks().b(),
          .usage = {usage.begin(), usage.end()},
          .loadings = Matrix<float>(model.factors().mean().view()),
          .learned = {{"alpha", model.sticks().alpha()},
                      {"truncation", static_cast<double>(model.features())},
                      {"noise_variance", model.factors().noise_variance()},
                      {"weight_variance", model.factors().weight_variance()}}};
}

Learned fit_mean_field(const Training& training) {
  const State* saved = training.progress.resume();
  Alternation alternation = saved != nullptr ? Alternation(training, model_without_features(training), *saved)
                                             : Alternation(training, starting_model(training));
  const Termination termination = iterate_to_convergence(training, alternation);

  // Labels have leaked into the training rows' features, and cannot reach a new row's.
  const FactorModel& model = alternation.model();
  const auto inference = std::make_shared<const RowInference>(model);
  SvmSolution solution = training.options.mean_field.refit
                             ? alternation.final_classifier(inference->apply_all(training.inputs))
                             : alternation.final_classifier(model.psi());
  constexpr double kHarmlessGap = 0.02;
  if (const double gap = 1 - solution.dual / solution.primal(); gap > kHarmlessGap) {
    training.progress.warn(
        fmt::format("the last SVM solve stopped at a relative duality gap of {:.2g}; lower model.C", gap));
  }
  return {inference, std::move(solution.classifier), summarise_posterior(model), model.active(), termination};
}

std::shared_ptr<const FeatureMap> load_row_inference(const State& state, Index inputs) {
  return std::make_shared<const RowInference>(state, inputs);
}

}  // namespace

Learner mean_field_learner() { return {mean_field_defaults, fit_mean_field, load_row_inference}; }

}  // namespace ilsvm
