#include "model/multi_task/tuning.hpp"

#include <cmath>

#include "ilsvm/metrics.hpp"
#include "model/answers.hpp"
#include "model/multi_task/setup.hpp"
#include "model/validation.hpp"

namespace ilsvm {
namespace {

constexpr Index kHeldOutRows = 1200;
constexpr Index kHeldOutAnswers = 100'000;
constexpr Index kMostTuningSteps = 6;

/// Where the search starts. C times the prior variance of a score does not depend on the features' scale.
SvmSettings first_guess(const Features& features, const Training& training) {
  const Targets& targets = training.margin.targets();
  const double measured = mean_squared_norm(features);
  const double length = measured > 0 ? measured : 1;
  const bool own_rows = targets.tasks > 1;
  const Index related = targets.problem == Problem::regression ? training.margin.outputs() : 1;
  // Tasks with rows of their own tend to be alike, and to differ most in their biases. Several targets
  // together get a common part no larger than one's own. Labels gain nothing from one, and are solved apart
  // without it.
  const double common = own_rows ? 16 : related > 1 ? 1 / static_cast<double>(related) : 0;
  return {.C = 5 / (length * (1 + common)),
          .bias_feature = std::sqrt(length) / (own_rows ? 1 : 5),
          .common_variance = common,
          .outputs_are_tasks = true,
          .seed = training.options.seed};
}

/// Micro-F1 is flat over a wide range of C, across which false alarms rise, so labels count accuracy as well.
double tuning_quality(const HeldOutOutputs& held_out) {
  const Targets& truth = held_out.truth();
  if (truth.problem != Problem::multilabel) return held_out.quality();
  const Metrics metrics =
      evaluate(truth, decide_answers(truth.problem, Matrix<double>(held_out.outputs().view())));
  return (metrics.find("f1_micro").value_or(0) + metrics.find("accuracy").value_or(0)) / 2;
}

/// A hill climb over the logarithms of C and the common variance.
class SettingsClimb {
 public:
  SettingsClimb(const Features& features, const Training& training, const std::vector<Split>& splits)
      : progress_(training.progress),
        best_(first_guess(features, training)),
        svms_(features, training.margin, best_, splits),
        // Noise makes up most of a regression's objective, so the same gap says less there.
        gap_(training.margin.targets().problem == Problem::regression ? 3e-3 : 3e-2),
        own_rows_(training.margin.targets().tasks > 1) {
    move_to(best_.C, best_.common_variance);
  }

  const SvmSettings& best() const { return best_; }
  bool beats(const SettingsClimb& other) const { return other.beaten_by(quality_); }
  std::optional<double> epsilon() const { return epsilon_; }

  void climb() {
    // This moves weight between the tasks' own parts and the common one, whose C stays as it is.
    if (own_rows_ && !walk(1.0 / 4, 4)) walk(4, 1.0 / 4);
    if (!walk(3, 1)) walk(1.0 / 3, 1);
  }

  /// Labels that depend on directions of small variance get a constant answer until C is far larger, and a
  /// climb finds no slope there. A rough solve is enough to tell.
  bool leap() { return move_to(81 * best_.C, best_.common_variance, 20); }

 private:
  /// A small gain is mostly noise, unless little error is left.
  bool beaten_by(double quality) const {
    return quality > quality_ + noise_ * std::min(1.0, 10 * (1 - quality_));
  }

  /// Multiplies the two settings by these factors while that helps.
  bool walk(double cost_factor, double common_factor) {
    Index steps = 0;
    while (steps < kMostTuningSteps && move_to(best_.C * cost_factor, best_.common_variance * common_factor))
      ++steps;
    return steps > 0;
  }

  /// Takes up the settings if they are better.
  bool move_to(double C, double common_variance, Index passes = 100) {
    progress_.poll("choosing C");
    const HeldOutOutputs& held_out = svms_.solve(C, common_variance, {gap_, passes});
    const double quality = tuning_quality(held_out);
    if (!beaten_by(quality)) return false;
    best_.C = C;
    best_.common_variance = common_variance;
    quality_ = quality;
    epsilon_ = held_out.efficient_epsilon();
    // Squared errors change smoothly with the settings, where right and wrong answers jump.
    noise_ = (epsilon_ ? 0.03 : 0.1) / std::sqrt(static_cast<double>(held_out.truth().rows()));
    return true;
  }

  const Progress& progress_;
  SvmSettings best_;
  HeldOutSvms svms_;
  double gap_;
  bool own_rows_;
  double quality_ = -HUGE_VAL;
  double noise_ = 0;  ///< roughly the deviation of the difference between two neighbours' qualities
  std::optional<double> epsilon_;
};

}  // namespace

TaskSvmChoice choose_task_svms(ConstView latent, const Training& training) {
  const Features alone{latent};
  const double input_length = mean_squared_norm({latent.col_block({0, 0}), &training.inputs});
  const double input_scale =
      input_length > 0 ? std::sqrt(std::max(mean_squared_norm(alone) / input_length, 1.0)) : 1;
  const Inputs scaled = scaled_inputs(training.inputs, input_scale);
  const Features appended{latent, &scaled};
  const std::vector<Split> splits =
      validation_splits(training.margin.targets(),
                        std::clamp<Index>(kHeldOutAnswers / (training.margin.outputs() + 1), 1, kHeldOutRows),
                        training.options.seed);
  if (splits.empty()) return {first_guess(appended, training), true, input_scale};

  SettingsClimb without_inputs(alone, training, splits);
  SettingsClimb with_inputs(appended, training, splits);
  SettingsClimb* search = with_inputs.beats(without_inputs) ? &with_inputs : &without_inputs;
  search->climb();
  if (with_inputs.leap() && with_inputs.beats(without_inputs)) {
    search = &with_inputs;
    search->climb();
  }
  return {search->best(), search == &with_inputs, input_scale, search->epsilon()};
}

}  // namespace ilsvm
