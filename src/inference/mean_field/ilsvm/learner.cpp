// iLSVM and its two-stage baseline by truncated mean field. See docs/model.md.
#include "inference/learner.hpp"

#include <fmt/core.h>

#include "inference/mean_field/algorithm3.hpp"
#include "inference/mean_field/ilsvm/births.hpp"
#include "inference/mean_field/ilsvm/row_inference.hpp"
#include "inference/mean_field/ilsvm/search.hpp"
#include "numeric/memory.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"
#include "tuning/svm_search.hpp"

namespace ilsvm {
namespace {

Index most_features(const Options& options) {
  return options.model.truncation.value_or(
      std::max(*options.mean_field.max_truncation, options.model.initial_truncation.value_or(0)));
}

FactorModel model_without_features(const Training& training) {
  const MeanFieldOptions& options = training.options.mean_field;
  const bool noise_per_row = options.noise == Noise::per_row;
  if (noise_per_row && options.noise_variance) {
    throw InputError(
        "mean_field.noise_variance fixes the variance that mean_field.noise: per-row would estimate; "
        "set only one of them");
  }
  FactorSettings settings = FactorSettings::of(training.options);
  if (noise_per_row && !settings.likelihood->is_gaussian())
    throw InputError("mean_field.noise: per-row needs model.likelihood gaussian");
  const Inputs& inputs = training.inputs;
  const Index features = most_features(training.options);
  const auto width = static_cast<double>(features);
  require_memory(width * (16.0 * static_cast<double>(inputs.rows()) +
                          64.0 * (static_cast<double>(inputs.cols()) + width)),
                 fmt::format("mean field with {} features", features));
  return FactorModel(inputs, prior_of(training.options), std::move(settings), noise_per_row);
}

void learn_feature_count(const Training& training, FactorModel& model) {
  const Index most = most_features(training.options);
  const auto poll = [&] { training.poll("searching for features"); };
  const bool finished = search_features(model, {.most_features = most,
                                                .effort = training.options.mean_field.search_effort,
                                                .seed = training.options.seed,
                                                .poll = poll});
  if (training.options.model.truncation && model.features() == most) return;
  if (model.features() == most) {
    training.warn(fmt::format(
        "the search for features stopped at its limit of {}; raise mean_field.max_truncation to allow more",
        most));
  } else if (!finished) {
    training.warn(fmt::format(
        "the search for features used up its share of work at {} features, while moves still lowered the "
        "objective; raise mean_field.search_effort to let it go on",
        model.features()));
  }
}

/// The features from which the iterations start, found without labels.
FactorModel starting_model(const Training& training) {
  const ModelOptions& options = training.options.model;
  FactorModel model = model_without_features(training);
  bool searches = prunes_features(training.options);
  if (const auto count = options.truncation ? options.truncation : options.initial_truncation) {
    const Residual residual(model, *count, training.options.seed);
    model.replace_features(sorted_by_usage(residual.features(*count)));
    // Inputs with as many components above the noise as the limit allows leave no feature spurious.
    if (options.truncation && residual.signal_rank() >= *count) searches = false;
  }
  if (searches) learn_feature_count(training, model);
  return model;
}

/// The features that a brief search on a sample finds, for every row. Binary features describe only the part
/// of X that is unlike Gaussian noise, and that is too little of sparse rows for them to stand alone.
Matrix<float> trial_features(const Training& training) {
  const Inputs& inputs = training.inputs;
  if (inputs.sparse() && training.options.model.append_inputs != false) return {inputs.rows(), 0};
  const Inputs sample =
      inputs.select(Random(training.options.seed, "trial features").sample(inputs.rows(), 1000));
  FactorModel model(sample);
  search_features(model, {.most_features = 64, .effort = 0.01, .seed = training.options.seed});
  return RowInference(model).apply_all(inputs);
}

class MeanFieldLearner final : public Learner {
 public:
  Options defaults(const Training& training) const override {
    // The paper's truncation, unless the matrices of features by inputs would grow too large.
    const Index most = std::clamp<Index>(2'000'000 / std::max<Index>(training.inputs.cols(), 1), 16, 300);
    return {.model = {.beta = 1, .prune = true},
            .inference = {.iterations = 100, .tolerance = 1e-4},
            .mean_field = {.inner_iterations = 1, .inner_tolerance = 1e-3, .max_truncation = most}};
  }

  Options tune(const Training& training, bool with_trials) override {
    if (training.margin.outputs() == 0) return {.model = {.C = 1, .append_inputs = false}};
    const Tuner tuner(training, svm_budget(training, with_trials));
    const Inputs& inputs = tuner.training().inputs;
    const Matrix<float> psi =
        tuner.folds() > 0 ? trial_features(tuner.training()) : Matrix<float>(inputs.rows(), 0);
    const auto choose = [&](std::optional<bool> append) {
      return tuner.conclude(search_svm(tuner, svm_designs(psi, inputs, append)));
    };
    if (training.options.model.append_inputs != false) return choose(training.options.model.append_inputs);
    // The search knows nothing of labels, so it may only delete features where they do as well as the inputs.
    Options settings = choose({});
    const bool suffice = !*settings.model.append_inputs;
    if (!suffice) settings = choose(false);
    settings.model.prune = suffice;
    return settings;
  }

  std::unique_ptr<Algorithm> start(const Training& training, const State* saved) override {
    return std::make_unique<Algorithm3>(
        training, saved != nullptr ? model_without_features(training) : starting_model(training), saved);
  }

  std::shared_ptr<const FeatureMap> load(const State& state, Index inputs,
                                         const Options& options) const override {
    return std::make_shared<const RowInference>(state, inputs, FactorSettings::of(options).likelihood);
  }
};

}  // namespace

std::unique_ptr<Learner> mean_field_learner() { return std::make_unique<MeanFieldLearner>(); }

}  // namespace ilsvm
