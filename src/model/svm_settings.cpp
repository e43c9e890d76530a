#include "model/svm_settings.hpp"

#include <cmath>

#include "model/validation.hpp"
#include "numeric/kernels.hpp"

namespace ilsvm {

SvmSettings svm_settings_for(const Features& features, const Options& options) {
  SvmSettings settings{.C = options.model.C.value_or(1),
                       .latent_centre = column_means(features.latent),
                       .common_variance = options.model.common_variance.value_or(0),
                       .seed = options.seed};
  settings.bias_feature = std::max(1.0, std::sqrt(mean_squared_norm(features, settings.latent_centre)) / 3);
  return settings;
}

}  // namespace ilsvm
