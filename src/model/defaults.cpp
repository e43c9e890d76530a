#include "model/defaults.hpp"

#include "ilsvm/likelihood.hpp"
#include "model/margin_settings.hpp"
#include "model/unread_keys.hpp"
#include "options/automatic.hpp"

namespace ilsvm {
namespace {

/// What every method has, unless it says otherwise.
Options common_defaults(const Targets& targets) {
  // Tasks start out mostly alike: each one's own weights have a tenth of the common part's prior variance.
  Options options{
      .model = {.common_variance = targets.tasks > 0 ? 10 : 0, .thresholds = Thresholds::zero, .members = 1}};
  if (targets.problem == Problem::regression) options.model.epsilon = 0.1;
  return options;
}

}  // namespace

void choose_method(Options& options, const Targets& targets) {
  ModelOptions& model = options.model;
  // Only mean field's search finds the features that made the data.
  const bool predicts = model.type == ModelType::ilsvm && targets.problem != Problem::unsupervised;
  if (!options.inference.method) options.inference.method = predicts ? Method::amortized : Method::mean_field;
  if (!model.loss) model.loss = targets.problem == Problem::regression ? "epsilon-insensitive" : "hinge";
  if (!model.likelihood) model.likelihood = "gaussian";
  options.prior = prior_parameters(model.prior, options.prior);
  options.likelihood = likelihood_parameters(*model.likelihood, options.likelihood);
}

Options with_defaults(const Options& options, Learner& learner, const Dataset& data, const Inputs& inputs,
                      const Monitor& monitor) {
  const ModelOptions& model = options.model;
  const Options structure{.model = {.type = model.type,
                                    .loss = model.loss,
                                    .multiclass = model.multiclass,
                                    .append_inputs = model.append_inputs},
                          .inference = {.method = options.inference.method},
                          .seed = options.seed};
  const Options common = common_defaults(data.targets);
  Options neutral = with_automatic_from(structure, common);
  const Margin margin = margin_of(data, neutral.model);
  const Monitor quiet = auxiliary_monitor(monitor, "choosing defaults");
  const Training training{inputs, margin, neutral, quiet};
  neutral = with_automatic_from(with_automatic_from(structure, learner.defaults(training)), common);

  Options tuned = learner.tune(training, false);
  if (takes_any_from(options, tuned, data.targets)) tuned = learner.tune(training, true);
  return with_automatic_from(with_automatic_from(options, tuned), neutral);
}

}  // namespace ilsvm
