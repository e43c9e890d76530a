#include "model/multi_task/defaults.hpp"

#include <algorithm>
#include <cmath>

#include "model/multi_task/joint.hpp"
#include "model/multi_task/setup.hpp"
#include "model/multi_task/tuning.hpp"
#include "options/automatic.hpp"

namespace ilsvm {
namespace {

/// The settings that need no fit.
Options plain_multi_task_defaults(const Training& training) {
  Options options = training.options;
  const Inputs& inputs = training.inputs;
  // Latent features are dense, so many more of them than a row has values would make sparse data slow.
  const Index row_values = inputs.raw().stored_values() / inputs.rows();
  options.multi_task.max_features = std::clamp<Index>(3 * row_values / 2, 32, 256);
  options.model.initial_truncation = std::min<Index>({inputs.cols(), *options.multi_task.max_features, 128});
  options.multi_task.noise_share = 0.2;
  // The moves know nothing of labels, and could delete what the classifier has no other way to see.
  options.model.prune = training.margin.outputs() == 0 || training.given->model.append_inputs != false;
  options.multi_task.input_scale = 1;
  options.model.common_variance = 0;
  options.inference.iterations = 20;
  options.inference.tolerance = 1e-3;
  options.mean_field.inner_iterations = 1;
  options.mean_field.inner_tolerance = 1e-3;
  return options;
}

/// The likelihood holds each entry of psi with a force that grows as T / noise, and the margin pulls with
/// 1 / beta. This is the beta at which the margin overturns the weakest few at once. Others then follow, and
/// from a start of many more, the features fit the training labels better and new ones worse.
double balancing_beta(const JointPosterior& posterior) {
  const Matrix<float> fields = posterior.projection().fields();
  Matrix<float> ratios = posterior.margin_pull();
  for (Index i = 0; i < ratios.size(); ++i) {
    const float field = fields.data()[i];
    ratios.data()[i] /= -std::copysign(std::max(std::abs(field), 1.0F), field);
  }
  const std::span<float> all = ratios.flat();
  const auto rank = all.begin() + std::min<Index>(ratios.size() - 1, 1 + ratios.cols() / 50);
  std::ranges::nth_element(all, rank, std::greater());
  return *rank > 0 ? std::min<double>(*rank, 1) : 1;
}

/// Whether every setting that the trials decide is given, or has no part in this fit.
bool task_svms_are_decided(const Training& training) {
  const ModelOptions& given = training.given->model;
  const MultiTaskOptions& own = training.given->multi_task;
  const Targets& targets = training.margin.targets();
  return given.C && given.beta && given.append_inputs && own.bias_feature &&
         (own.input_scale || !*given.append_inputs) &&
         (given.epsilon || targets.problem != Problem::regression) &&
         (given.common_variance || (targets.tasks == 0 && targets.values.cols() == 1));
}

}  // namespace

Options multi_task_defaults(const Training& training) {
  Options options = plain_multi_task_defaults(training);
  if (task_svms_are_decided(training)) return options;
  const Training trial{training.inputs, training.margin, options, training.progress};
  const ProjectionModel model = projection_model(trial);
  Projection projection = label_free_projection(model, trial);
  if (training.head_start != nullptr &&
      same_projection(options, with_automatic_from(*training.given, options)))
    *training.head_start = projection.state();
  const auto [settings, append_inputs, input_scale, epsilon] =
      choose_task_svms(training.inputs.product(projection.psi()), trial);
  if (epsilon) options.model.epsilon = epsilon;
  options.model.C = settings.C;
  options.model.common_variance = settings.common_variance;
  options.model.append_inputs = append_inputs;
  options.multi_task.input_scale = input_scale;
  options.multi_task.bias_feature = settings.bias_feature;
  if (!training.given->model.beta) {
    constexpr double kRoughGap = 3e-2;
    options.model.beta = balancing_beta(JointPosterior(trial, std::move(projection), kRoughGap));
  }
  return options;
}

}  // namespace ilsvm
