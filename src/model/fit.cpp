#include <chrono>
#include <cmath>
#include <limits>

#include "data/splits.hpp"
#include "evaluation/thresholds.hpp"
#include "model/checks.hpp"
#include "model/defaults.hpp"
#include "model/margin_settings.hpp"
#include "model/parts.hpp"
#include "model/unread_keys.hpp"
#include "model/wild_values.hpp"
#include "numeric/parallel.hpp"
#include "options/key.hpp"

namespace ilsvm {
namespace {

Model::Parts train(const Dataset& data, const Options& options, Prepared prepared, Progress& progress) {
  TargetUnits units = TargetUnits::of(data.targets);
  const Margin margin(units.standardise(data.targets), margin_settings(data, options.model));
  Learned learned =
      learner_for(options).fit({prepared.inputs, margin, options, progress, nullptr, &prepared.head_start});
  return {data.schema, options, std::move(prepared.preprocessor), std::move(units), std::move(learned), {}};
}

/// Scores of training rows from models that did not see them: five folds, or one part of a large data set.
/// The other rows' scores are NaN.
Matrix<double> held_out_scores(const Dataset& data, const Options& options, const Monitor& monitor) {
  constexpr Index kManyRows = 20000;
  const bool large = std::ssize(data.targets.labelled_rows()) >= kManyRows;
  const std::vector<Split> splits =
      large ? std::vector{hold_out(data.targets, 0.15, options.seed)} : folds(data.targets, 5, options.seed);
  Matrix<double> scores(data.rows.rows(), score_columns(data.schema),
                        std::numeric_limits<double>::quiet_NaN());
  parallel_for(std::ssize(splits), [&](Index fold) {
    const auto& [kept, held_out] = splits[fold];
    const Dataset part = data.select(kept);
    if (held_out.empty() || part.targets.labelled_rows().empty()) return;
    Options own = options;
    Progress progress(monitor, "scoring held-out rows");
    Model::Parts model = train(part, own, prepare(part, own), progress);
    fix_constant_answers(part, options, model.learned.classifier, [](const std::string&) {});
    const Dataset unseen = data.select(held_out);
    const Matrix<double> found = model.scores(unseen.rows, unseen.targets.task);
    for (Index i = 0; i < found.rows(); ++i) std::ranges::copy(found.row(i), scores.row(held_out[i]).begin());
  });
  return scores;
}

void tune_decisions(const Dataset& data, Model::Parts& model, const Monitor& monitor) {
  const ModelOptions& options = model.options.model;
  if (options.thresholds == Thresholds::zero && !options.probabilities) return;
  Matrix<double> scores = held_out_scores(data, model.options, monitor);
  if (options.thresholds != Thresholds::zero) {
    const std::vector<double> offsets = tune_offsets(data.targets, scores, *options.thresholds);
    shift_scores(offsets, model.learned.classifier);
    for (Index i = 0; i < scores.size(); ++i) scores.data()[i] += offsets[i % scores.cols()];
  }
  if (options.probabilities) model.calibration = Calibration::fit(data.targets, scores);
}

}  // namespace

Fit fit(const Dataset& given, const Options& requested, const Monitor& monitor) {
  const auto start = std::chrono::steady_clock::now();
  Options options = requested;
  check_options(options);
  const ThreadLimit limit(options.threads);
  Dataset data = checked_dataset(given);
  check_combination(options, data.targets.problem);

  Progress progress(monitor, std::string(kTrainingStage));
  if (masks_wild(options.preprocess)) mask_wild_targets(data, monitor);
  Prepared prepared = settle_options(data, options, progress.auxiliary_monitor());
  warn_of_wild_inputs(data, prepared.wild, monitor);
  Options recorded = without_unread_keys(options, requested, data.targets, monitor.warn);
  if (!prepared.preprocessor.sees_variation())
    progress.warn("no input varies among the training rows, so the model gives one answer to all rows");
  Model::Parts model = train(data, options, std::move(prepared), progress);
  if (data.targets.problem == Problem::unsupervised && model.learned.features() == 0) {
    progress.warn(
        "the inputs look like Gaussian noise, so the model has no features; model.truncation with "
        "model.prune=false would keep some");
  }
  tune_decisions(data, model, progress.auxiliary_monitor());
  fix_constant_answers(data, options, model.learned.classifier,
                       [&](const std::string& text) { progress.warn(text); });
  model.options = std::move(recorded);

  Summary summary{progress.trace(), model.learned.termination, model.learned.active_features,
                  std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  return {Model(std::make_shared<const Model::Parts>(std::move(model))), std::move(summary)};
}

}  // namespace ilsvm
