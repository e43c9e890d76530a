#include "model/unread_keys.hpp"

#include <fmt/format.h>

#include "options/automatic.hpp"
#include "options/key.hpp"
#include "options/model_type.hpp"

namespace ilsvm {
namespace {

struct UnreadKeys {
  bool applies;
  std::vector<std::string_view> keys;  ///< a name that ends with a dot stands for its section
  std::string_view reason;
};

/// The first entry that applies to a key gives its reason.
std::vector<UnreadKeys> unread_keys(const Options& options, const Targets& targets) {
  const ModelOptions& model = options.model;
  const bool linear = model.type == ModelType::svm;
  const bool multi_task = is_multi_task(model.type);
  const bool amortized = !linear && options.inference.method == Method::amortized;
  const bool unsupervised = targets.problem == Problem::unsupervised;
  const bool classes = targets.problem == Problem::multiclass;
  const bool several_tasks = targets.tasks > 0 || (multi_task && !classes && targets.values.cols() > 1);
  return {
      {linear,
       {"model.beta", "model.alpha", "model.truncation", "model.initial_truncation", "model.prune",
        "model.append_inputs", "model.prior", "prior", "model.likelihood", "likelihood", "model.members",
        "inference.method", "amortized.", "mean_field.", "multi_task."},
       "model.type svm has no latent features"},
      {unsupervised,
       {"preprocess.expand", "model.members", "model.C", "model.loss", "model.multiclass", "model.epsilon",
        "model.append_inputs", "model.common_variance", "model.thresholds", "amortized.jitter",
        "amortized.expected_loss", "amortized.self_training", "amortized.final_svm", "amortized.knots",
        "mean_field.refit", "multi_task.bias_feature", "multi_task.input_scale"},
       "there are no targets"},
      {!multi_task, {"multi_task."}, "only mt-ilsvm and mt-ibp-svm read it"},
      {!amortized, {"amortized."}, "only inference.method amortized reads it"},
      {amortized,
       {"mean_field.inner_iterations", "mean_field.inner_tolerance", "mean_field.max_truncation",
        "mean_field.search_effort", "mean_field.noise", "mean_field.refit"},
       "only inference.method mean-field reads it, and the method is amortized"},
      {multi_task,
       {"mean_field.max_truncation", "mean_field.search_effort", "mean_field.noise", "mean_field.offset",
        "mean_field.refit"},
       "the multi-task models do not read it"},
      {model.type == ModelType::mt_ibp_svm,
       {"inference.iterations", "mean_field.inner_iterations", "mean_field.inner_tolerance"},
       "mt-ibp-svm has no iterations"},
      {model.type == ModelType::ibp_svm,
       {"amortized.jitter", "amortized.expected_loss", "amortized.self_training", "amortized.final_svm",
        "amortized.knots"},
       "ibp-svm learns its features without labels, and always ends with the SVM"},
      {!classes || targets.classes < 3, {"model.multiclass"}, "it needs three classes or more"},
      {targets.problem != Problem::regression, {"model.epsilon"}, "it needs a regression"},
      {model.loss == "squared", {"model.epsilon"}, "the squared loss has no tube"},
      {!several_tasks, {"model.common_variance"}, "there are no tasks"},
      {!classes || std::ssize(targets.labelled_rows()) == targets.rows(),
       {"amortized.self_training"},
       "it needs classes, and rows without one"},
      {model.truncation.has_value(),
       {"model.initial_truncation", "mean_field.max_truncation", "multi_task.max_features"},
       "model.truncation is set"},
      {!model.truncation, {"model.prune"}, "model.truncation is auto"},
      {model.truncation && model.prune == false, {"mean_field.search_effort"}, "model.prune is false"},
      {options.mean_field.noise_variance.has_value(),
       {"multi_task.noise_share"},
       "mean_field.noise_variance is set"},
      {options.amortized.knots > 0 && model.members < 10,
       {"amortized.jitter"},
       "features with curves take none"},
      {model.append_inputs == true,
       {"amortized.final_svm"},
       "with model.append_inputs the SVM is always solved"},
      {model.append_inputs == false, {"multi_task.input_scale"}, "model.append_inputs is false"},
  };
}

bool names_key(const UnreadKeys& entry, std::string_view key) {
  return entry.applies && std::ranges::any_of(entry.keys, [&](std::string_view name) {
           return name.ends_with('.') ? key.starts_with(name) : key == name;
         });
}

}  // namespace

Options without_unread_keys(Options settled, Options requested, const Targets& targets,
                            const MessageSink& warn) {
  const std::vector<UnreadKeys> unread = unread_keys(settled, targets);
  Options untouched;
  const std::vector<Key> defaults = option_keys(untouched);
  const std::vector<Key> given = option_keys(requested);
  const std::vector<Key> keys = option_keys(settled);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto entry =
        std::ranges::find_if(unread, [&](const auto& one) { return names_key(one, keys[i].name); });
    if (entry == unread.end()) continue;
    keys[i].set(given[i].get());
    if (warn && given[i].get() != defaults[i].get())
      warn(fmt::format("{} has no effect: {}", keys[i].name, entry->reason));
  }
  return settled;
}

bool takes_any_from(const Options& options, const Options& derived, const Targets& targets) {
  Options given = options;
  Options read = without_unread_keys(with_automatic_from(options, derived), options, targets, {});
  return keys_to_value(option_keys(read)) != keys_to_value(option_keys(given));
}

}  // namespace ilsvm
