#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> multi_task_keys(MultiTaskOptions& options) {
  return {
      {"multi_task.noise_share",
       &options.noise_share,
       "MT-iLSVM's noise variance as a share of the inputs' mean variance: the lower, the more features. "
       "mean_field.noise_variance overrides it.",
       {.most = 1e3, .zero_name = "estimated"}},
      {"multi_task.bias_feature",
       &options.bias_feature,
       "The constant feature whose weight is each task's bias. auto follows the length of a row's features.",
       {.most = 1e30}},
      {"multi_task.input_scale", &options.input_scale,
       "Multiplies the inputs that model.append_inputs adds; the paper has 1. auto keeps the latent "
       "features, which are sums of inputs, from drowning them.",
       kPositive},
      {"multi_task.max_features",
       &options.max_features,
       "A learned truncation grows no further than this. auto follows the number of values in a row.",
       {.least = 1, .most = 16384}},
  };
}

}  // namespace ilsvm
