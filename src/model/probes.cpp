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

Multiclass probe_multiclass(const Inputs& inputs, const Targets& targets, Index seed) {
  if (targets.problem != Problem::multiclass || targets.classes < 3) return Multiclass::crammer_singer;
  const Probe probe(inputs, targets, seed);
  if (probe.splits.empty()) return Multiclass::crammer_singer;
  const auto accuracy = [&](Multiclass form) {
    return probe.quality(Margin(probe.targets, {.multiclass = form}), 1);
  };
  const double papers = accuracy(Multiclass::crammer_singer);
  const bool collapses =
      papers < 0.5 || (papers < 0.75 && papers < accuracy(Multiclass::weston_watkins) - 0.02);
  return collapses ? Multiclass::weston_watkins : Multiclass::crammer_singer;
}

Thresholds probe_thresholds(const Inputs& inputs, const Targets& targets, Index seed,
                            const Progress& progress) {
  constexpr double kSoundF1 = 0.55;
  constexpr double kWorthwhileGain = 1.1;
  if (targets.problem != Problem::multilabel) return Thresholds::zero;
  const Probe probe(inputs, targets, seed);
  const Margin margin(probe.targets, {});
  if (probe.splits.empty() || probe.quality(margin, 5) >= kSoundF1) return Thresholds::zero;

  CostChoice best = choose_cost(probe.features, margin, probe.settings, probe.splits, progress);
  const Targets truth = HeldOutOutputs(margin, probe.splits).truth();
  const double offset =
      tune_offsets(truth, Matrix<double>(best.outputs.view()), Thresholds::f1_micro).front();
  for (float& output : best.outputs.flat()) output += static_cast<float>(offset);
  return validation_quality(truth, best.outputs) > kWorthwhileGain * best.quality ? Thresholds::f1_micro
                                                                                  : Thresholds::zero;
}

}  // namespace ilsvm
