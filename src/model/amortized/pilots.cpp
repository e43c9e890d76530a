#include "model/amortized/pilots.hpp"

#include <cmath>
#include <limits>

#include "model/amortized/trainer.hpp"
#include "model/svm_settings.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

/// A stratified part of the labelled rows, and up to twice as many unlabelled ones.
std::vector<Index> pilot_rows(const Targets& targets, Index most_rows, Index seed) {
  std::vector<Index> rows = labelled_sample(targets, most_rows, seed);
  std::vector<Index> unlabelled;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (!targets.labelled(row)) unlabelled.push_back(row);
  }
  for (const Index i : Random(seed, "pilot rows").sample(std::ssize(unlabelled), 2 * most_rows))
    rows.push_back(unlabelled[i]);
  return rows;
}

/// How far the true class's score lies above the best other one.
double winning_margin(std::span<const float> outputs, Index truth) {
  if (outputs.size() == 1) return truth == 1 ? outputs[0] : -outputs[0];
  float rival = -std::numeric_limits<float>::infinity();
  for (Index c = 0; c < std::ssize(outputs); ++c) rival = c == truth ? rival : std::max(rival, outputs[c]);
  return outputs[truth] - rival;
}

/// For classes, an accuracy in which near misses and narrow wins count in part. It ranks models on a few
/// hundred rows more steadily than the count of right answers does.
double smooth_quality(const Targets& truth, const Matrix<float>& outputs) {
  if (truth.problem != Problem::multiclass) return validation_quality(truth, outputs);
  std::vector<double> margins;
  double width = std::numeric_limits<double>::min();
  for (Index row = 0; row < truth.rows(); ++row) {
    margins.push_back(winning_margin(outputs.row(row), static_cast<Index>(truth.values(row, 0))));
    width += 0.2 * std::abs(margins.back()) / static_cast<double>(truth.rows());
  }
  double right = 0;
  double all = 0;
  for (Index row = 0; row < truth.rows(); ++row) {
    right += truth.weight(row) / (1 + std::exp(-margins[row] / width));
    all += truth.weight(row);
  }
  return right / all;
}

Learned run_pilot(const Inputs& inputs, const Margin& margin, const Options& options,
                  const Progress& progress) {
  Trainer trainer(inputs, margin, options);
  for (Index epoch = 0; epoch < *options.inference.iterations; ++epoch) {
    progress.poll("choosing defaults");
    trainer.run_epoch(epoch);
  }
  return trainer.network().learned();
}

}  // namespace

Pilots::Pilots(const Training& training, Index most_rows, Index held_out_rows)
    : Pilots(training, pilot_rows(training.margin.targets(), most_rows, training.options.seed),
             held_out_rows) {}

Pilots::Pilots(const Training& training, const std::vector<Index>& rows, Index held_out_rows)
    : training_(training),
      inputs_(training.inputs.select(rows)),
      margin_(training.margin.targets().select(rows), training.margin.settings()),
      splits_(validation_splits(margin_.targets(), held_out_rows, training.options.seed)) {}

double Pilots::luck() const { return 0.2 / std::sqrt(static_cast<double>(held_out_rows())); }

std::vector<double> Pilots::try_amortized(const std::vector<Options>& candidates) const {
  std::vector<HeldOutOutputs> results(candidates.size(), HeldOutOutputs(margin_, splits_));
  parallel_for(std::ssize(candidates) * std::ssize(splits_), [&](Index item) {
    const Options& options = candidates[item / std::ssize(splits_)];
    const auto& [kept, held_out] = splits_[item % std::ssize(splits_)];
    const Inputs inputs = inputs_.select(kept);
    const Margin margin(margin_.targets().select(kept), margin_.settings());
    const Learned learned = run_pilot(inputs, margin, options, training_.progress);
    results[item / std::ssize(splits_)].set(
        item % std::ssize(splits_),
        learned_scores(learned, inputs_.select(held_out), margin_.targets().select(held_out).task));
  });
  std::vector<double> qualities;
  for (const HeldOutOutputs& result : results)
    qualities.push_back(smooth_quality(result.truth(), result.outputs()));
  return qualities;
}

CostChoice Pilots::choose_svm(const Features& features, const Margin& margin) const {
  const SvmSettings settings = svm_settings_for(features, training_.options);
  CostChoice choice = choose_cost(features, margin, settings, splits_, training_.progress);
  choice.quality = smooth_quality(HeldOutOutputs(margin_, splits_).truth(), choice.outputs);
  choice.quality -= luck() / 2;  // it is the best of many values of C, on the rows that score it
  return choice;
}

CostChoice Pilots::try_linear(Multiclass form) const {
  MarginSettings settings = margin_.settings();
  settings.multiclass = form;
  return choose_svm(inputs_alone(inputs_), Margin(margin_.targets(), std::move(settings)));
}

void Pilots::choose_two_stage(Options& options) const {
  const Matrix<float> psi =
      run_pilot(inputs_, margin_, options, training_.progress).feature_map->apply_all(inputs_);
  std::optional<bool>& append = options.model.append_inputs;
  const CostChoice alone = append == true ? CostChoice() : choose_svm({psi}, margin_);
  const CostChoice beside = append == false ? CostChoice() : choose_svm({psi, &inputs_}, margin_);
  if (!append) append = beside.quality > alone.quality + luck();
  options.model.C = *append ? beside.C : alone.C;
}

}  // namespace ilsvm
