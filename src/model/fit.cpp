#include <chrono>

#include "data/wild_values.hpp"
#include "evaluation/thresholds.hpp"
#include "model/checks.hpp"
#include "model/defaults.hpp"
#include "model/margin_settings.hpp"
#include "model/parts.hpp"
#include "model/unread_keys.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "options/key.hpp"
#include "tuning/tuner.hpp"

namespace ilsvm {
namespace {

/// Fits the preprocessing to the rows, and fills in its `auto` settings.
Preprocessed preprocess(const Dataset& data, Options& options) {
  PreprocessOptions& settings = options.preprocess;
  Preprocessed rows = Preprocessor::fit(data.rows, data.targets, settings);
  const bool amortized =
      options.model.type != ModelType::svm && options.inference.method == Method::amortized;
  if (!settings.axes) settings.axes = amortized ? automatic_axes(rows.inputs, options.seed) : 0;
  if (*settings.axes > 0)
    rows.inputs =
        rows.preprocessor.project(rows.inputs, *settings.axes, options.seed, settings.scale == Scale::none);
  return rows;
}

/// Adds those that model.members asks for, each from a seed of its own. A resumed fit repeats them.
void add_members(const Training& training, std::vector<Member>& members) {
  const bool averages = training.options.model.type != ModelType::svm && training.margin.outputs() > 0;
  const Index first = std::ssize(members);
  members.resize(averages ? *training.options.model.members : 1);
  const Monitor quiet = auxiliary_monitor(training.monitor, "fitting more members");
  parallel_for(std::ssize(members) - first, [&](Index i) {
    Options options = training.options;
    if (first + i > 0) options.seed = Random(options.seed, "member", first + i).below(Index{1} << 30);
    members[first + i] =
        fit_member(*learner_for(options), {training.inputs, training.margin, options, quiet}).member;
  });
}

/// Thresholds and probabilities need scores from fits that did not see the rows: of five folds, or of one
/// where that holds rows enough. The trials' own scores would not do, since they come from other settings.
void tune_decisions(const Training& training, const Schema& schema, Model::Parts& model) {
  const ModelOptions& options = training.options.model;
  if (options.thresholds == Thresholds::zero && !options.probabilities) return;
  const Monitor quiet = auxiliary_monitor(training.monitor, "scoring held-out rows");
  const Tuner tuner({training.inputs, training.margin, training.options, quiet},
                    {.held_out_rows = training.margin.targets().labelled_rows().size() < 20000 ? 20000 : 1,
                     .least_rows = 2});
  Race race(tuner.folds());
  race.run({tuner.candidate(training.options, [&](const Training& kept, const Inputs& held_out, auto task) {
    std::vector<Member> members;
    add_members(kept, members);
    for (Member& member : members)
      fix_constant_answers(kept.margin.targets(), schema, kept.options, member.classifier, {});
    return mean_scores(members, [&](const Member& member) { return member.scores(held_out, task); });
  })});
  const Targets& targets = tuner.training().margin.targets();
  Matrix<double> scores =
      spread_scores(targets.problem, targets.classes, tuner.out_of_fold_scores(race.entries().front()));
  if (options.thresholds != Thresholds::zero) {
    const std::vector<double> offsets = tune_offsets(targets, scores, *options.thresholds);
    for (Member& member : model.members) shift_scores(offsets, member.classifier);
    for (Index i = 0; i < scores.size(); ++i) scores.data()[i] += offsets[i % scores.cols()];
  }
  if (options.probabilities) model.calibration = Calibration::fit(targets, scores);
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
  auto [first, summary] = fit_member(*learner, training);
  if (data.targets.problem == Problem::unsupervised && first.features() == 0) {
    training.warn(
        "the inputs look like Gaussian noise, so the model has no features; model.truncation with "
        "model.prune=false would keep some");
  }
  model.members.push_back(std::move(first));
  if (summary.termination == Termination::stopped && options.model.members > 1)
    model.options.model.members = options.model.members = 1;
  add_members(training, model.members);
  tune_decisions(training, data.schema, model);
  for (Member& member : model.members) {
    fix_constant_answers(data.targets, data.schema, options, member.classifier,
                         &member == model.members.data() ? monitor.warn : MessageSink());
  }
  summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return {Model(std::make_shared<const Model::Parts>(std::move(model))), std::move(summary)};
}

}  // namespace ilsvm
