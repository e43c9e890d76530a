#include "model/defaults.hpp"

#include "model/answers.hpp"
#include "model/learner.hpp"
#include "model/margin_settings.hpp"
#include "model/validation.hpp"
#include "numeric/parallel.hpp"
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
  if (!model.multiclass && model.loss != "hinge") model.multiclass = Multiclass::weston_watkins;
}

/// While no class is likelier than all the others together, the Crammer-Singer hinge prefers equal scores.
/// A quick linear trial on a sample shows whether that costs accuracy here.
bool crammer_singer_collapses(const Inputs& inputs, const Targets& targets, Index seed) {
  if (targets.problem != Problem::multiclass || targets.classes < 3) return false;
  const std::vector<Index> rows = labelled_sample(targets, 2500, seed);
  const Inputs sample = inputs.select(rows);
  const Targets answers = targets.select(rows);
  const std::vector<Split> splits = validation_splits(answers, 500, seed);
  if (splits.empty()) return false;
  const Features features{{nullptr, sample.rows(), 0, 0}, &sample};
  const double C = 1 / (mean_squared_norm(features) + 1);
  double accuracy[2] = {};
  parallel_for(2, [&](Index i) {
    const Margin margin(answers,
                        {.multiclass = i == 0 ? Multiclass::crammer_singer : Multiclass::weston_watkins});
    accuracy[i] = HeldOutSvms(features, margin, {.seed = seed}, splits)
                      .solve(C, 0, {.gap = 0.02, .passes = 20})
                      .quality();
  });
  return accuracy[0] < 0.5 || (accuracy[0] < 0.75 && accuracy[0] < accuracy[1] - 0.02);
}

}  // namespace

Prepared prepare(const Rows& rows, Options& options) {
  PreprocessOptions& settings = options.preprocess;
  const std::vector<ColumnStatistics> columns = column_statistics(rows);
  if (!settings.scale) settings.scale = automatic_scale(columns);
  Preprocessor preprocessor(columns, settings.centre, *settings.scale);
  Inputs inputs = preprocessor.apply(rows);
  if (!settings.axes) settings.axes = is_amortized(options) ? automatic_axes(inputs, options.seed) : 0;
  if (*settings.axes > 0)
    inputs = preprocessor.project(inputs, *settings.axes, options.seed, settings.scale == Scale::none);
  return {std::move(preprocessor), std::move(inputs)};
}

Prepared settle_options(const Dataset& data, Options& options, const Monitor& monitor) {
  fill_method_and_loss(options, data.targets.problem);
  Options neutral{.preprocess = {.centre = options.preprocess.centre, .scale = options.preprocess.scale},
                  .model = {.type = options.model.type, .multiclass = options.model.multiclass},
                  .inference = {.method = options.inference.method},
                  .seed = options.seed};
  fill_method_and_loss(neutral, data.targets.problem);
  if (data.targets.problem == Problem::regression) neutral.model.epsilon = 0.1;

  if (data.targets.tasks > 0) neutral.model.common_variance = kDefaultCommonVariance;
  Prepared prepared = prepare(data.rows, neutral);
  if (!neutral.model.multiclass) {
    // Features that learn from the margin die under a collapsing loss, so the amortized method starts safe.
    const bool safe =
        is_amortized(neutral) || crammer_singer_collapses(prepared.inputs, data.targets, neutral.seed);
    neutral.model.multiclass = safe ? Multiclass::weston_watkins : Multiclass::crammer_singer;
  }

  const Margin margin(TargetUnits::of(data.targets).standardise(data.targets),
                      margin_settings(data, neutral.model));
  Progress progress(monitor, "choosing defaults");
  const Options derived =
      learner_for(neutral).defaults({prepared.inputs, margin, neutral, progress, &options});
  options = with_automatic_from(options, derived);
  if (options.preprocess.axes == neutral.preprocess.axes) return prepared;
  prepared = {};
  return prepare(data.rows, options);
}

}  // namespace ilsvm
