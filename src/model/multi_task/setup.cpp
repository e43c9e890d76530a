#include "model/multi_task/setup.hpp"

#include <tuple>

#include "model/multi_task/structure.hpp"
#include "numeric/kernels.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {

Inputs scaled_inputs(const Inputs& inputs, double factor) {
  std::vector<float> scale(inputs.cols());
  add_scaled(static_cast<float>(factor), inputs.scale(), scale);
  return {inputs.raw(), {inputs.centre().begin(), inputs.centre().end()}, std::move(scale)};
}

ProjectionModel projection_model(const Training& training) {
  const Options& options = training.options;
  // The scores of one multi-class task are not tasks of their own.
  const bool classes = training.margin.targets().problem == Problem::multiclass;
  ProjectionModel model{Scatter(training.inputs, classes ? 1 : std::max<Index>(training.margin.outputs(), 1)),
                        options.mean_field.noise_variance, options.mean_field.weight_variance,
                        options.model.alpha};
  if (!model.noise_variance && *options.multi_task.noise_share > 0) {
    model.noise_variance = *options.multi_task.noise_share * model.scatter.mean_variance();
  }
  return model;
}

SvmSettings task_svm_settings(const Options& options) {
  return {.C = *options.model.C,
          .bias_feature = *options.multi_task.bias_feature,
          .common_variance = *options.model.common_variance,
          .outputs_are_tasks = true,
          .seed = options.seed};
}

Projection label_free_projection(const ProjectionModel& model, const Training& training) {
  if (training.head_start != nullptr && !training.head_start->arrays().empty())
    return Projection::load(model, std::exchange(*training.head_start, {}));
  const Options& options = training.options;
  const Index features = options.model.truncation.value_or(*options.model.initial_truncation);
  const std::optional<Index> most_features = !prunes_features(options)  ? std::nullopt
                                             : options.model.truncation ? options.model.truncation
                                                                        : options.multi_task.max_features;
  const auto most = static_cast<double>(std::max(features, most_features.value_or(0)));
  require_memory(most * (56 * static_cast<double>(training.inputs.cols()) + 64 * most +
                         8 * static_cast<double>(training.inputs.rows())),
                 "MT-iLSVM's features");
  return search_structure(Projection::start(model, correlated_groups(model.scatter, features, options.seed)),
                          most_features, training.progress);
}

bool same_projection(const Options& first, const Options& second) {
  const auto read = [](const Options& options) {
    return std::tie(options.model.truncation, options.model.prune, options.model.initial_truncation,
                    options.model.alpha, options.multi_task.max_features, options.multi_task.noise_share,
                    options.mean_field.noise_variance, options.mean_field.weight_variance, options.seed);
  };
  return read(first) == read(second);
}

}  // namespace ilsvm
