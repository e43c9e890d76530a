#include "model/multi_task/tuning.hpp"

#include <cmath>

#include "model/validation.hpp"

namespace ilsvm {
namespace {

constexpr Index kHeldOutRows = 700;
/// A setting must beat the last by this much held-out quality, since a smaller gain is mostly noise.
constexpr double kLeastTuningGain = 1e-3;
constexpr Index kMostTuningSteps = 5;

/// Where the search starts. C times the prior variance of a score does not depend on the features' scale.
SvmSettings first_guess(const Features& features, const Training& training) {
  const Targets& targets = training.margin.targets();
  const double measured = mean_squared_norm(features);
  const double length = measured > 0 ? measured : 1;
  const bool own_rows = targets.tasks > 1;
  const Index shared_rows = targets.problem == Problem::multiclass ? 1 : training.margin.outputs();
  // Tasks with rows of their own tend to be alike, and to differ most in their biases. Labels are often
  // rivals, so all of them together get a common part no larger than one's own.
  const double common = own_rows ? 16 : shared_rows > 1 ? 1 / static_cast<double>(shared_rows) : 0;
  return {.C = 4 / (length * (1 + common)),
          .bias_feature = std::sqrt(length) / (own_rows ? 1 : 3),
          .common_variance = common,
          .outputs_are_tasks = true,
          .seed = training.options.seed};
}

/// A hill climb over the logarithms of C and the common variance.
class SettingsClimb {
 public:
  SettingsClimb(const Features& features, const Training& training, const std::vector<Split>& splits)
      : progress_(training.progress),
        best_(first_guess(features, training)),
        svms_(features, training.margin, best_, splits),
        stop_{.gap = training.margin.targets().problem == Problem::regression ? 3e-3 : 3e-2, .passes = 100},
        quality_(svms_.solve(best_.C, best_.common_variance, stop_).quality()) {}

  const SvmSettings& best() const { return best_; }
  double quality() const { return quality_; }

  /// Multiplies the two settings by these factors while that helps, or else divides them.
  void climb(double cost_factor, double common_factor) {
    if (!walk(cost_factor, common_factor)) walk(1 / cost_factor, 1 / common_factor);
  }

 private:
  bool walk(double cost_factor, double common_factor) {
    Index steps = 0;
    for (; steps < kMostTuningSteps; ++steps) {
      progress_.poll("choosing defaults");
      const double C = best_.C * cost_factor;
      const double common = best_.common_variance * common_factor;
      const double quality = svms_.solve(C, common, stop_).quality();
      // Towards a perfect fit the gains shrink with the error that is left.
      if (!(quality > quality_ + kLeastTuningGain * std::min(1.0, 5 * (1 - quality_)))) break;
      best_.C = C;
      best_.common_variance = common;
      quality_ = quality;
    }
    return steps > 0;
  }

  const Progress& progress_;
  SvmSettings best_;
  HeldOutSvms svms_;
  SvmStop stop_;
  double quality_;
};

}  // namespace

TaskSvmChoice choose_task_svms(ConstView latent, const Training& training) {
  const Features alone{latent};
  const Features appended{latent, &training.inputs};
  const std::vector<Split> splits =
      validation_splits(training.margin.targets(), kHeldOutRows, training.options.seed);
  if (splits.empty()) return {first_guess(appended, training), true};

  SettingsClimb without_inputs(alone, training, splits);
  SettingsClimb with_inputs(appended, training, splits);
  const bool append = with_inputs.quality() > without_inputs.quality() + kLeastTuningGain;
  SettingsClimb& search = append ? with_inputs : without_inputs;
  // This moves weight between the tasks' own parts and the common one, whose C stays as it is.
  if (training.margin.targets().tasks > 1) search.climb(1.0 / 4, 4);
  search.climb(3, 1);
  return {search.best(), append};
}

}  // namespace ilsvm
