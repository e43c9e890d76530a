#pragma once

#include "inference/mean_field/multi_task/projection.hpp"
#include "tuning/training.hpp"

// The features that the likelihood alone finds: those of the two-stage model, and the joint model's start.
namespace ilsvm {

/// All that they depend on.
struct ProjectionSettings {
  const Inputs* inputs;
  Index tasks_of_a_row = 1;
  Index features = 1;  ///< at the start
  /// Without it their number stays. With it they are deleted, merged and born, and births stop at that many.
  std::optional<Index> most_features = {};
  std::optional<double> noise_variance = {};
  double noise_share = 0;
  std::optional<double> weight_variance = {};
  std::optional<double> alpha = {};
  std::string prior = "ibp";
  Parameters prior_parameters = {};
  Index seed = 0;

  static ProjectionSettings of(const Training& training);
  bool operator==(const ProjectionSettings&) const = default;
};

std::shared_ptr<const ProjectionModel> projection_model(const ProjectionSettings& settings);

/// Rounds of sweeps and moves, each kept only when the negative ELBO falls. `poll` is called between them.
Projection label_free_projection(const ProjectionSettings& settings, const std::function<void()>& poll);

}  // namespace ilsvm
