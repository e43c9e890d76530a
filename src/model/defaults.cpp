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
    options.inference.method = model.type == ModelType::ilsvm ? Method::amortized : Method::mean_field;
  }
  if (!model.loss) model.loss = problem == Problem::regression ? "epsilon-insensitive" : "hinge";
}

}  // namespace

Prepared prepare(const Rows& rows, Options& options) {
  PreprocessOptions& settings = options.preprocess;
  Preprocessor preprocessor(rows, settings.centre, settings.scale, settings.power);
  Inputs inputs = preprocessor.apply(rows);
  if (!settings.axes) settings.axes = is_amortized(options) ? automatic_axes(inputs, options.seed) : 0;
  if (*settings.axes > 0)
    inputs = preprocessor.project(inputs, *settings.axes, options.seed, settings.scale == Scale::none);
  return {std::move(preprocessor), std::move(inputs)};
}

Prepared settle_options(const Dataset& data, Options& options, const Monitor& monitor) {
  Options neutral{.preprocess = {.centre = options.preprocess.centre,
                                 .scale = options.preprocess.scale,
                                 .power = options.preprocess.power},
                  .model = {.type = options.model.type, .multiclass = options.model.multiclass},
                  .inference = {.method = options.inference.method},
                  .seed = options.seed};
  fill_method_and_loss(neutral, data.targets.problem);
  fill_method_and_loss(options, data.targets.problem);
  if (data.targets.problem == Problem::regression) neutral.model.epsilon = 0.1;

  if (data.targets.tasks > 0) neutral.model.common_variance = kDefaultCommonVariance;
  Prepared prepared = prepare(data.rows, neutral);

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
  return prepare(data.rows, options);
}

}  // namespace ilsvm
