// The baseline `svm`: the SVM subproblem on the inputs alone.
#include "inference/learner.hpp"
#include "tuning/svm_search.hpp"

namespace ilsvm {
namespace {

/// An iteration is a pass over the rows, and a step is the work between two checks of the duality gap.
class LinearSvm final : public Algorithm {
 public:
  explicit LinearSvm(const Training& training)
      : probes_(inputs_alone(training.knowledge.probes)),
        features_{inputs_alone(training.inputs).latent, &training.inputs, &probes_},
        settings_(svm_settings(features_, training.options, training.knowledge)),
        stop_{*training.options.inference.tolerance, *training.options.inference.iterations},
        solver_(training.margin, settings_),
        solution_(solver_.begin(features_)) {
    solver_.require_feasible(solution_);
  }

  Status step(Index number) override {
    const double work = number == 0 ? 0 : solver_.advance(features_, stop_, passes_, solution_);
    passes_ += work;
    return {.objective = {.weights = solution_.weight_term, .margin = solution_.margin_term},
            .lower_bound = std::min(solution_.dual, solution_.primal()),
            .work = work};
  }

  bool resumes() const override { return false; }
  State state() const override { return {}; }

  Result result() override {
    solver_.end(solution_);
    const Posterior posterior{
        .learned = {{"duality_gap", solution_.gap()}, {"bias_feature", settings_.bias_feature}}};
    return {Member{nullptr, std::move(solution_.classifier), posterior}, 0, 0, solver_.constraint_duals()};
  }

 private:
  Features probes_;
  Features features_;
  SvmSettings settings_;
  SvmStop stop_;
  SvmSolver solver_;
  SvmSolution solution_;
  double passes_ = 0;
};

class LinearLearner final : public Learner {
 public:
  Options defaults(const Training& training) const override {
    // Small problems can afford the many passes that a nearly exact fit needs.
    const Index work =
        (training.inputs.raw().stored_values() + 16 * training.inputs.rows()) * training.margin.outputs();
    return {
        .inference = {.iterations = std::clamp<Index>(2'000'000'000 / work, 1000, 20000), .tolerance = 1e-3}};
  }

  Options tune(const Training& training, bool with_trials) override {
    const Tuner tuner(training, svm_budget(training, with_trials));
    return tuner.conclude(search_svm(tuner, {{{}, inputs_alone(tuner.training().inputs)}}));
  }

  std::unique_ptr<Algorithm> start(const Training& training, const State* /*saved*/) override {
    return std::make_unique<LinearSvm>(training);
  }

  std::shared_ptr<const FeatureMap> load(const State&, Index, const Options&) const override { return {}; }
};

}  // namespace

std::unique_ptr<Learner> linear_learner() { return std::make_unique<LinearLearner>(); }

}  // namespace ilsvm
