#include "tuning/training.hpp"

#include <atomic>
#include <numeric>
#include <thread>

#include "numeric/kernels.hpp"
#include "numeric/random.hpp"
#include "options/model_type.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

Monitor auxiliary_monitor(const Monitor& monitor, std::string_view stage) {
  if (!monitor.on_iteration) return {};
  struct Abandonment {
    std::exception_ptr reason;
    std::atomic<bool> happened = false;
  };
  return {.on_iteration = [pass_on = monitor.on_iteration, stage, caller = std::this_thread::get_id(),
                           abandonment = std::make_shared<Abandonment>()](const ProgressEvent&) {
    if (abandonment->happened) std::rethrow_exception(abandonment->reason);
    try {
      if (std::this_thread::get_id() == caller) pass_on({.stage = stage});
    } catch (...) {
      abandonment->reason = std::current_exception();
      abandonment->happened = true;
      throw;
    }
    return true;
  }};
}

double mean_squared_norm(const Features& features, std::span<const float> latent_centre) {
  const std::vector<Index> sample = Random(0, "feature norms").sample(features.rows(), 2048);
  Matrix<float> latent = select_rows(features.latent, sample);
  add_to_rows(-1, latent_centre, latent);
  double sum = squared_norm(latent.flat());
  if (features.inputs != nullptr) {
    const std::vector<double> norms = features.inputs->select(sample).squared_norms();
    sum += std::accumulate(norms.begin(), norms.end(), 0.0);
  }
  return sum / static_cast<double>(sample.size());
}

SvmSettings svm_settings(const Features& features, const Options& options, const Knowledge& knowledge) {
  SvmSettings settings{.C = options.model.C.value_or(1),
                       .common_variance = options.model.common_variance.value_or(0),
                       .outputs_are_tasks = is_multi_task(options.model.type),
                       .seed = options.seed,
                       .knowledge = &knowledge};
  if (settings.outputs_are_tasks) {
    settings.bias_feature = *options.multi_task.bias_feature;
  } else {
    settings.latent_centre = column_means(features.latent);
    settings.bias_feature = std::max(1.0, std::sqrt(mean_squared_norm(features, settings.latent_centre)) / 3);
  }
  return settings;
}

}  // namespace ilsvm
