#include "model/defaults.hpp"

#include "model/answers.hpp"
#include "model/learner.hpp"
#include "model/margin_settings.hpp"
#include "model/probes.hpp"
#include "options/automatic.hpp"

namespace ilsvm {
namespace {

bool is_amortized(const Options& options) {
  return options.model.type != ModelType::svm && options.inference.method == Method::amortized;
}

void fill_method_and_loss(Options& options, Problem problem) {
  ModelOptions& model = options.model;
  if (!options.inference.method) {
    // Only mean field's search finds the features that made the data.
    const bool predicts = model.type == ModelType::ilsvm && problem != Problem::unsupervised;
    options.inference.method = predicts ? Method::amortized : Method::mean_field;
  }
  if (!model.loss) model.loss = problem == Problem::regression ? "epsilon-insensitive" : "hinge";
}

}  // namespace

Prepared prepare(const Dataset& data, Options& options) {
  PreprocessOptions& settings = options.preprocess;
  Prepared prepared{Preprocessor::fit(data.rows, data.targets, settings)};
  Inputs& inputs = prepared.inputs;
  if (!settings.axes) settings.axes = is_amortized(options) ? automatic_axes(inputs, options.seed) : 0;
  if (*settings.axes > 0)
    inputs =
        prepared.preprocessor.project(inputs, *settings.axes, options.seed, settings.scale == Scale::none);
  return prepared;
}

Prepared settle_options(const Dataset& data, Options& options, const Monitor& monitor) {
  Options neutral{.preprocess = options.preprocess,
                  .model = {.type = options.model.type, .multiclass = options.model.multiclass},
                  .inference = {.method = options.inference.method},
                  .seed = options.seed};
  neutral.preprocess.axes.reset();
  fill_method_and_loss(neutral, data.targets.problem);
  fill_method_and_loss(options, data.targets.problem);
  if (data.targets.problem == Problem::regression) neutral.model.epsilon = 0.1;

  if (data.targets.tasks > 0) neutral.model.common_variance = kDefaultCommonVariance;
  Prepared prepared = prepare(data, neutral);

  Progress progress(monitor, "choosing defaults");
  // Features that learn from the margin die under a collapsing loss, so the amortized method starts safe.
  if (!neutral.model.multiclass) {
    neutral.model.multiclass = is_amortized(neutral) || data.targets.problem == Problem::regression
                                   ? Multiclass::weston_watkins
                                   : probe_multiclass(prepared.inputs, data.targets, options);
  }
  if (!options.model.thresholds)
    options.model.thresholds = probe_thresholds(prepared.inputs, data.targets, neutral.seed, progress);

  const Margin margin(TargetUnits::of(data.targets).standardise(data.targets),
                      margin_settings(data, neutral.model));
  const Options derived = learner_for(neutral).defaults(
      {prepared.inputs, margin, neutral, progress, &options, &prepared.head_start});
  if (!options.model.multiclass && options.model.loss != "hinge" &&
      derived.model.multiclass == Multiclass::crammer_singer)
    options.model.multiclass = Multiclass::weston_watkins;
  options = with_automatic_from(options, derived);
  if (options.preprocess.axes == neutral.preprocess.axes) return prepared;
  prepared = {};
  return prepare(data, options);
}

}  // namespace ilsvm
