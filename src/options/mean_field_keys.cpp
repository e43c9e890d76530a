#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> mean_field_keys(MeanFieldOptions& options) {
  return {
      {"mean_field.inner_iterations",
       &options.inner_iterations,
       "The most rounds of updates to q(nu), q(W) and q(Z) between two solves of the SVM. The paper has 10.",
       {.least = 1, .most = 1e6}},
      {"mean_field.inner_tolerance",
       &options.inner_tolerance,
       "Those rounds end once one changes the objective by less than this share. The paper has 0.001.",
       {.least = 0, .most = 1}},
      {"mean_field.noise_variance", &options.noise_variance,
       "Fixes the variance of the likelihood's noise, in the units of the preprocessed inputs.", kPositive},
      {"mean_field.weight_variance", &options.weight_variance,
       "Fixes the prior variance of the likelihood's weights W, in the same units.", kPositive},
      {"mean_field.max_truncation",
       &options.max_truncation,
       "The most features that iLSVM's search may reach when model.truncation is auto.",
       {.least = 1, .most = 1e5}},
      {"mean_field.search_effort",
       &options.search_effort,
       "Multiplies the work that iLSVM's search for features may do.",
       {.least = 0, .most = 1e6, .excludes_least = true}},
      {"mean_field.noise", choice(options.noise, {"tied", "per-row"}),
       "Whether iLSVM estimates one noise variance for all rows or, as the paper does, one for each."},
      {"mean_field.offset", &options.offset,
       "Gives iLSVM's likelihood a mean of its own, so that no feature is spent on it. The paper has none."},
      {"mean_field.refit", &options.refit,
       "Ends iLSVM's fit by inferring the training rows' features without their labels, as a new row's are, "
       "and fitting the classifier to those. The paper keeps the classifier of the last iteration."},
  };
}

}  // namespace ilsvm
