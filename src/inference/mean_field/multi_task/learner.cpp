// MT-iLSVM and its two-stage baseline, which get the same settings. See docs/multi-task.md.
#include "inference/learner.hpp"

#include <cmath>

#include "inference/mean_field/algorithm2.hpp"
#include "inference/mean_field/multi_task/search.hpp"
#include "options/automatic.hpp"
#include "tuning/svm_search.hpp"

namespace ilsvm {
namespace {

/// The likelihood holds each entry of psi with a force that grows as T / noise, and the margin pulls with
/// 1 / beta. This is the beta at which the margin overturns the weakest few at once. Others then follow, and
/// from a start of many more, the features fit the training labels better and new ones worse.
double balancing_beta(const Training& training, const Projection& start) {
  constexpr double kRoughGap = 3e-2;
  Algorithm2 two_stage(training, start, kRoughGap);
  two_stage.step(0);
  const Matrix<float> fields = start.fields();
  Matrix<float> ratios = two_stage.margin_pull();
  for (Index i = 0; i < ratios.size(); ++i) {
    const float field = fields.data()[i];
    ratios.data()[i] /= -std::copysign(std::max(std::abs(field), 1.0F), field);
  }
  const std::span<float> all = ratios.flat();
  const auto rank = all.begin() + std::min<Index>(ratios.size() - 1, 1 + ratios.cols() / 50);
  std::ranges::nth_element(all, rank, std::greater());
  return *rank > 0 ? std::min<double>(*rank, 1) : 1;
}

void add_task_settings(SvmDesign& design, const Training& training) {
  const Targets& targets = training.margin.targets();
  const double length = std::sqrt(mean_squared_norm(design.features));
  // Tasks with rows of their own differ most in their biases.
  design.settings.multi_task.bias_feature = (length > 0 ? length : 1) / (targets.tasks > 1 ? 1 : 5);
  if (targets.tasks > 1) design.settings.model.common_variance = training.options.model.common_variance;
}

class MultiTaskLearner final : public Learner {
 public:
  Options defaults(const Training& training) const override {
    const Inputs& inputs = training.inputs;
    const Index outputs = training.margin.outputs();
    // Latent features are dense, so many more of them than a row has values would make sparse data slow.
    const Index most = std::clamp<Index>(3 * (inputs.raw().stored_values() / inputs.rows()) / 2, 32, 256);
    // The moves know nothing of labels, and could delete what the classifier has no other way to see.
    Options options{.model = {.initial_truncation = std::min<Index>({inputs.cols(), most, 128}),
                              .prune = outputs == 0 || training.options.model.append_inputs != false},
                    .inference = {.iterations = 20, .tolerance = 1e-3},
                    .mean_field = {.inner_iterations = 1, .inner_tolerance = 1e-3},
                    .multi_task = {.noise_share = 0.2, .max_features = most}};
    // Several targets together get a common part no larger than one's own. Labels gain nothing from one.
    const Targets& targets = training.margin.targets();
    if (targets.tasks == 0 && targets.problem == Problem::regression && outputs > 1)
      options.model.common_variance = 1 / static_cast<double>(outputs);
    return options;
  }

  Options tune(const Training& training, bool with_trials) override {
    const Tuner tuner(training, svm_budget(training, with_trials));
    const Inputs& inputs = tuner.training().inputs;
    const Projection* start = tuner.folds() > 0 ? &label_free(training) : nullptr;
    const Matrix<float> latent =
        start != nullptr ? inputs.product(start->psi) : Matrix<float>(inputs.rows(), 0);
    const double input_norm = mean_squared_norm(inputs_alone(inputs));
    const double input_scale =
        input_norm > 0 ? std::sqrt(std::max(mean_squared_norm({latent}) / input_norm, 1.0)) : 1;
    const Inputs scaled = scaled_inputs(inputs, input_scale);
    std::vector<SvmDesign> designs = svm_designs(latent, scaled, training.options.model.append_inputs);
    for (SvmDesign& design : designs) add_task_settings(design, training);

    Options settings = tuner.conclude(search_svm(tuner, designs));
    settings.multi_task.input_scale = input_scale;
    const Options all = with_chosen(training.options, settings);
    MarginSettings loss = training.margin.settings();
    loss.multiclass = all.model.multiclass.value_or(loss.multiclass);
    loss.epsilon = all.model.epsilon.value_or(0);
    const Margin margin(training.margin.targets(), loss);
    settings.model.beta =
        start != nullptr ? balancing_beta({training.inputs, margin, all, training.monitor}, *start) : 1;
    return settings;
  }

  std::unique_ptr<Algorithm> start(const Training& training, const State* saved) override {
    const double gap = std::clamp(*training.options.inference.tolerance, 1e-5, 1e-3);
    if (saved != nullptr) {
      const auto model = projection_model(ProjectionSettings::of(training));
      return std::make_unique<Algorithm2>(training, Projection::load(model, saved->part("projection")), gap,
                                          saved);
    }
    label_free(training);
    return std::make_unique<Algorithm2>(training, std::exchange(found_, {})->second, gap);
  }

  std::shared_ptr<const FeatureMap> load(const State& state, Index inputs, const Options&) const override {
    return std::make_shared<ProjectionMap>(state.floats("psi", inputs));
  }

 private:
  /// The trials and the fit mostly start from the same features, which are then found once.
  const Projection& label_free(const Training& training) {
    const ProjectionSettings settings = ProjectionSettings::of(training);
    if (!found_ || found_->first != settings) {
      found_.reset();
      found_.emplace(settings, label_free_projection(settings, [&] { training.poll("finding features"); }));
    }
    return found_->second;
  }

  std::optional<std::pair<ProjectionSettings, Projection>> found_;
};

}  // namespace

std::unique_ptr<Learner> multi_task_learner() { return std::make_unique<MultiTaskLearner>(); }

}  // namespace ilsvm
