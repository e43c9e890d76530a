#include "model/fit.hpp"

#include <chrono>
#include <cmath>

#include "data/wild_values.hpp"
#include "evaluation/thresholds.hpp"
#include "inference/constraints/closing.hpp"
#include "inference/constraints/feature_bound.hpp"
#include "model/checks.hpp"
#include "model/constraints/measure.hpp"
#include "model/defaults.hpp"
#include "model/margin_settings.hpp"
#include "model/mixture.hpp"
#include "model/parts.hpp"
#include "model/unread_keys.hpp"
#include "numeric/eigen.hpp"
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

/// Whether the highest score is to be the likeliest class's.
bool answers_likeliest(const ModelOptions& options) {
  const bool weighs_classes =
      options.class_weights.balanced || !options.class_weights.given.empty() || !options.costs.empty();
  return !weighs_classes && options.thresholds == Thresholds::zero;
}

/// Moves the members' scores, and those out of fold, to the thresholds that the options ask for, or else so
/// that the highest is the likeliest class's.
void tune_decisions(const Targets& targets, const ModelOptions& options, Mixture& mixture,
                    Matrix<double>& scores) {
  const auto shift = [&](const std::vector<double>& offsets) {
    for (Member& member : mixture.members) shift_scores(offsets, member.classifier);
    for (Index i = 0; i < scores.size(); ++i) scores.data()[i] += offsets[i % scores.cols()];
  };
  if (options.thresholds != Thresholds::zero) shift(tune_offsets(targets, scores, *options.thresholds));
  // Splits by time score other members than these, on late rows whose classes may have other shares. Rare
  // labels would lose F1.
  if (options.probabilities == true && answers_likeliest(options) && targets.time.empty() &&
      targets.problem == Problem::multiclass)
    shift(likeliest_offsets(targets, scores));
}

/// Makes the members together meet the constraints, and moves the out-of-fold `scores` as theirs moved.
void meet_constraints(const Training& training, Mixture& mixture, Matrix<double>& scores) {
  Member& shown = mixture.members.front();
  if (FeatureBound bound(training.knowledge, 0); !bound.empty() && shown.curves())
    shown.feature_map = bound.settle(*shown.feature_map, training.inputs);
  const bool exact =
      training.options.model.type == ModelType::svm || training.options.inference.method != Method::amortized;
  std::vector<Member> changes = mixture.members;
  if (!close_constraints(training, mixture.members, mixture.duals, exact) || scores.size() == 0) return;
  for (std::size_t m = 0; m < changes.size(); ++m) {
    Classifier& change = changes[m].classifier;
    const Classifier& after = mixture.members[m].classifier;
    if (change.bias == after.bias && change.weights == after.weights) continue;
    mat(change.weights) = mat(after.weights) - mat(change.weights);
    vec(change.bias) = vec(after.bias) - vec(change.bias);
    const Targets& targets = training.margin.targets();
    mat(scores) += mat(spread_scores(targets.problem, targets.classes,
                                     changes[m].scores(training.inputs, targets.task))) /
                   static_cast<double>(changes.size());
  }
}

Fit fit_rows(const Dataset& given, const Options& requested, const Monitor& monitor, PosedOn purpose) {
  const auto start = std::chrono::steady_clock::now();
  check_options(requested);
  const ThreadLimit limit(requested.threads);
  Dataset data = checked_dataset(given);
  check_combination(requested, data.targets.problem);

  Options options = requested;
  choose_method(options, data.targets);
  if (masks_wild(options.preprocess)) mask_wild_targets(data, monitor);
  Preprocessed rows = preprocess(data, options);
  Posed posed = pose_constraints(data, options, rows.preprocessor, monitor.warn, purpose);
  Knowledge& knowledge = posed.knowledge;
  check_answers(data.targets, options, knowledge);
  if (posed.probes.rows() > 0) knowledge.probes = rows.preprocessor.apply(posed.probes);
  const std::unique_ptr<Learner> learner = learner_for(options);
  options = with_defaults(options, *learner, data, rows.inputs, knowledge, monitor);
  warn_of_wild_inputs(data, rows.wild, monitor);
  Model::Parts model{data.schema, without_unread_keys(options, requested, data.targets, monitor.warn),
                     std::move(rows.preprocessor), TargetUnits::of(data.targets)};

  const Margin margin = margin_of(data, options.model);
  const Training training{rows.inputs, margin, options, monitor, knowledge};
  if (!knowledge.empty()) settle_costs(knowledge, training.loss_scale());
  if (!model.preprocessor.sees_variation())
    training.warn("no input varies among the training rows, so the model gives one answer to all rows");
  const bool needs_scores =
      options.model.thresholds != Thresholds::zero || options.model.probabilities == true;
  Mixture mixture = fit_mixture(*learner, training, needs_scores);
  auto& [members, summary, out_of_fold, duals] = mixture;
  if (data.targets.problem == Problem::unsupervised && members.front().features() == 0) {
    training.warn(
        "the inputs look like Gaussian noise, so the model has no features; model.truncation with "
        "model.prune=false would keep some");
  }
  if (summary.termination == Termination::stopped && options.model.members > 1)
    model.options.model.members = 1;
  if (options.model.probabilities == true &&
      std::ranges::none_of(out_of_fold.flat(), [](float score) { return std::isfinite(score); }))
    training.warn("no training row could be held out, so the probabilities are close to equal");
  Matrix<double> scores = needs_scores
                              ? spread_scores(data.targets.problem, data.targets.classes, out_of_fold)
                              : Matrix<double>();
  if (needs_scores) tune_decisions(data.targets, options.model, mixture, scores);
  // Known shares may tell of classes that no label shows.
  const bool labels_tell_all =
      training.informed_rows() == std::ssize(data.targets.labelled_rows()) &&
      (data.targets.problem != Problem::multiclass ||
       std::ranges::none_of(options.constraints, [](const auto& one) { return one.of == "share"; }));
  for (std::size_t m = 0; labels_tell_all && m < members.size(); ++m)
    fix_constant_answers(data.targets, data.schema, options, members[m].classifier,
                         m == 0 ? monitor.warn : MessageSink());
  if (!knowledge.empty()) meet_constraints(training, mixture, scores);
  if (options.model.probabilities == true)
    model.calibration =
        Calibration::fit(data.targets, scores, /*with_offsets=*/!answers_likeliest(options.model));
  model.members = std::move(members);

  Fit fitted{Model(std::make_shared<const Model::Parts>(std::move(model))), std::move(summary)};
  fitted.summary.constraints = constraint_outcomes(fitted.model, data.rows, posed, duals, monitor.warn);
  fitted.summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return fitted;
}

}  // namespace

Fit fit(const Dataset& data, const Options& options, const Monitor& monitor) {
  return fit_rows(data, options, monitor, PosedOn::training);
}

Fit fit_fold(const Dataset& data, const Options& options, const Monitor& monitor) {
  return fit_rows(data, options, monitor, PosedOn::fold);
}

}  // namespace ilsvm
