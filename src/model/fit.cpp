#include <chrono>
#include <cmath>

#include "data/wild_values.hpp"
#include "evaluation/thresholds.hpp"
#include "model/checks.hpp"
#include "model/defaults.hpp"
#include "model/margin_settings.hpp"
#include "model/mixture.hpp"
#include "model/parts.hpp"
#include "model/unread_keys.hpp"
#include "numeric/parallel.hpp"
#include "options/key.hpp"

namespace ilsvm {
namespace {

/// Fits the preprocessing to the rows, and fills in its `auto` settings.
Preprocessed preprocess(const Dataset& data, Options& options) {
  PreprocessOptions& settings = options.preprocess;
  Preprocessed rows = Preprocessor::fit(data.rows, data.targets, settings, data.schema);
  const bool amortized =
      options.model.type != ModelType::svm && options.inference.method == Method::amortized;
  rows.inputs.set_columns(rows.preprocessor.output_columns(data.schema));
  if (!settings.axes) settings.axes = amortized ? automatic_axes(rows.inputs, options.seed) : 0;
  if (*settings.axes > 0)
    rows.inputs =
        rows.preprocessor.project(rows.inputs, *settings.axes, options.seed, settings.scale == Scale::none);
  return rows;
}

/// Moves the members' scores to the thresholds that the options ask for, or else so that the highest is the
/// likeliest class's, and calibrates them.
void tune_decisions(const Targets& targets, const Matrix<float>& out_of_fold, const ModelOptions& options,
                    Model::Parts& model) {
  Matrix<double> scores = spread_scores(targets.problem, targets.classes, out_of_fold);
  const auto shift = [&](const std::vector<double>& offsets) {
    for (Member& member : model.members) shift_scores(offsets, member.classifier);
    for (Index i = 0; i < scores.size(); ++i) scores.data()[i] += offsets[i % scores.cols()];
  };
  if (options.thresholds != Thresholds::zero) shift(tune_offsets(targets, scores, *options.thresholds));
  if (options.probabilities != true) return;
  const bool weighs_classes =
      options.class_weights.balanced || !options.class_weights.given.empty() || !options.costs.empty();
  const bool likeliest = !weighs_classes && options.thresholds == Thresholds::zero;
  // Splits by time score other members than these, on late rows whose classes may have other shares. Rare
  // labels would lose F1.
  if (likeliest && targets.time.empty() && targets.problem == Problem::multiclass)
    shift(likeliest_offsets(targets, scores));
  model.calibration = Calibration::fit(targets, scores, /*with_offsets=*/!likeliest);
}

}  // namespace

Fit fit(const Dataset& given, const Options& requested, const Monitor& monitor) {
  const auto start = std::chrono::steady_clock::now();
  check_options(requested);
  const ThreadLimit limit(requested.threads);
  Dataset data = checked_dataset(given);
  check_combination(requested, data.targets.problem);

  Options options = requested;
  choose_method(options, data.targets);
  if (masks_wild(options.preprocess)) mask_wild_targets(data, monitor);
  Preprocessed rows = preprocess(data, options);
  const std::unique_ptr<Learner> learner = learner_for(options);
  options = with_defaults(options, *learner, data, rows.inputs, monitor);
  warn_of_wild_inputs(data, rows.wild, monitor);
  Model::Parts model{data.schema, without_unread_keys(options, requested, data.targets, monitor.warn),
                     std::move(rows.preprocessor), TargetUnits::of(data.targets)};

  const Margin margin = margin_of(data, options.model);
  const Training training{rows.inputs, margin, options, monitor};
  if (!model.preprocessor.sees_variation())
    training.warn("no input varies among the training rows, so the model gives one answer to all rows");
  const bool needs_scores =
      options.model.thresholds != Thresholds::zero || options.model.probabilities == true;
  auto [members, summary, out_of_fold] = fit_mixture(*learner, training, needs_scores);
  if (data.targets.problem == Problem::unsupervised && members.front().features() == 0) {
    training.warn(
        "the inputs look like Gaussian noise, so the model has no features; model.truncation with "
        "model.prune=false would keep some");
  }
  model.members = std::move(members);
  if (summary.termination == Termination::stopped && options.model.members > 1)
    model.options.model.members = 1;
  if (options.model.probabilities == true &&
      std::ranges::none_of(out_of_fold.flat(), [](float score) { return std::isfinite(score); }))
    training.warn("no training row could be held out, so the probabilities are close to equal");
  if (needs_scores) tune_decisions(data.targets, out_of_fold, options.model, model);
  for (Member& member : model.members) {
    fix_constant_answers(data.targets, data.schema, options, member.classifier,
                         &member == model.members.data() ? monitor.warn : MessageSink());
  }
  summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return {Model(std::make_shared<const Model::Parts>(std::move(model))), std::move(summary)};
}

}  // namespace ilsvm
