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
  Options options{.model = {.common_variance = targets.tasks > 0 ? 10 : 0,
                            .thresholds = Thresholds::zero,
                            .probabilities = false,
                            .members = 1}};
  if (targets.problem == Problem::regression) options.model.epsilon = 0.1;
  return options;
}

/// The hinge is flat in a class's chance, so it cannot rank rows of a rare one. The paper's losses stay for
/// its own algorithms, and for settings that belong to them.
std::string default_loss(const Options& options, Problem problem) {
  const ModelOptions& model = options.model;
  const bool papers = model.type != ModelType::svm && options.inference.method == Method::mean_field;
  if (problem == Problem::regression) return papers || model.epsilon ? "epsilon-insensitive" : "squared";
  return papers || model.multiclass == Multiclass::crammer_singer ? "hinge" : "squared-hinge";
}

}  // namespace

void choose_method(Options& options, const Targets& targets) {
  ModelOptions& model = options.model;
  // Only mean field's search finds the features that made the data.
  const bool predicts = model.type == ModelType::ilsvm && targets.problem != Problem::unsupervised;
  if (!options.inference.method) options.inference.method = predicts ? Method::amortized : Method::mean_field;
  if (!model.likelihood) model.likelihood = "gaussian";
  options.prior = prior_parameters(model.prior, options.prior);
  options.likelihood = likelihood_parameters(*model.likelihood, options.likelihood);
}

Options with_defaults(const Options& options, Learner& learner, const Dataset& data, const Inputs& inputs,
                      const Knowledge& knowledge, const Monitor& monitor) {
  const ModelOptions& model = options.model;
  // Principal axes are no columns of a table.
  const auto knots =
      options.preprocess.axes > 0 ? options.amortized.knots.value_or(0) : options.amortized.knots;
  const Options structure{.model = {.type = model.type,
                                    .loss = model.loss,
                                    .multiclass = model.multiclass,
                                    .append_inputs = model.append_inputs},
                          .inference = {.method = options.inference.method},
                          .amortized = {.knots = knots},
                          .seed = options.seed};
  const Options common = common_defaults(data.targets);
  // A learner may prefer another loss to the default, so it is shown whether the user has one.
  const std::string loss = model.loss.value_or(default_loss(options, data.targets.problem));
  const Options bare = with_automatic_from(structure, common);
  const Margin margin = margin_of(data, with_automatic_from(bare, {.model = {.loss = loss}}).model);
  const Monitor quiet = auxiliary_monitor(monitor, "choosing defaults");
  const Options derived = learner.defaults({inputs, margin, bare, quiet, knowledge});
  const Options neutral = with_automatic_from(with_automatic_from(structure, derived), common);
  const Training training{inputs, margin, neutral, quiet, knowledge};

  Options tuned = learner.tune(training, false);
  if (takes_any_from(options, tuned, data.targets)) tuned = learner.tune(training, true);
  Options settled = with_automatic_from(with_automatic_from(options, tuned), neutral);
  if (!settled.model.loss) settled.model.loss = loss;
  return settled;
}

}  // namespace ilsvm
