#include "model/probes.hpp"

#include "evaluation/thresholds.hpp"
#include "model/svm_settings.hpp"
#include "model/validation.hpp"

namespace ilsvm {
namespace {

struct Probe {
  Probe(const Inputs& all, const Targets& answers, Index seed)
      : rows(labelled_sample(answers, 2500, seed)),
        inputs(all.select(rows)),
        targets(answers.select(rows)),
        splits(validation_splits(targets, 200, seed)),
        features(inputs_alone(inputs)),
        settings(svm_settings_for(features, {.seed = seed})) {}
  Probe(const Probe&) = delete;

  /// The held-out quality at `units` times the C at which one step can move a score by 1.
  double quality(const Margin& margin, double units) const {
    const double C = units / (mean_squared_norm(features) + 1);
    return HeldOutSvms(features, margin, settings, splits).solve(C, 0, {.gap = 0.03, .passes = 20}).quality();
  }

  std::vector<Index> rows;
  Inputs inputs;
  Targets targets;
  std::vector<Split> splits;
  Features features;
  SvmSettings settings;
};

}  // namespace

bool suits_one_vs_rest(const Inputs& inputs, const Options& options) {
  const bool hinged = options.model.loss == "hinge" || options.model.loss == "squared-hinge";
  return hinged && 2 * inputs.cols() > inputs.rows();
}

Multiclass probe_multiclass(const Inputs& inputs, const Targets& targets, const Options& options) {
  if (targets.problem != Problem::multiclass || targets.classes < 3) return Multiclass::crammer_singer;
  const Probe probe(inputs, targets, options.seed);
  if (probe.splits.empty()) return Multiclass::crammer_singer;
  const auto accuracy = [&](Multiclass form) {
    return probe.quality(Margin(probe.targets, {.multiclass = form}), 1);
  };
  const double papers = accuracy(Multiclass::crammer_singer);
  const bool collapses =
      papers < 0.5 || (papers < 0.75 && papers < accuracy(Multiclass::weston_watkins) - 0.02);
  if (!collapses) return Multiclass::crammer_singer;
  const bool linear = options.model.type != ModelType::ilsvm && options.model.type != ModelType::ibp_svm;
  return linear && suits_one_vs_rest(inputs, options) ? Multiclass::one_vs_rest : Multiclass::weston_watkins;
}

Thresholds probe_thresholds(const Inputs& inputs, const Targets& targets, Index seed,
                            const Progress& progress) {
  constexpr double kSoundF1 = 0.55;
  constexpr double kWorthwhileGain = 1.1;
  constexpr Index kFirstRung = 3;  // below it, uncertain labels are all off
  if (targets.problem != Problem::multilabel) return Thresholds::zero;
  const Probe probe(inputs, targets, seed);
  const Margin margin(probe.targets, {});
  if (probe.splits.empty() || probe.quality(margin, 5) >= kSoundF1) return Thresholds::zero;

  CostChoice best = choose_cost(probe.features, margin, probe.settings, probe.splits, progress, kFirstRung);
  const Targets truth = HeldOutOutputs(margin, probe.splits).truth();
  const double offset =
      tune_offsets(truth, Matrix<double>(best.outputs.view()), Thresholds::f1_micro).front();
  for (float& output : best.outputs.flat()) output += static_cast<float>(offset);
  return validation_quality(truth, best.outputs) > kWorthwhileGain * best.quality ? Thresholds::f1_micro
                                                                                  : Thresholds::zero;
}

}  // namespace ilsvm
