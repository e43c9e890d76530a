#include "model/learner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/multi_task/defaults.hpp"
#include "model/multi_task/joint.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// The SVMs are solved to this relative duality gap, or to the fit's tolerance if that is smaller.
constexpr double kTaskSvmGap = 1e-3;
constexpr double kLeastTaskSvmGap = 1e-5;

/// x -> E[Z]^T x.
class ProjectionMap final : public FeatureMap {
 public:
  explicit ProjectionMap(Matrix<float> psi) : psi_(std::move(psi)) {}

  Index features() const override { return psi_.cols(); }
  void apply(const Inputs& inputs, Range rows, View out) const override { inputs.multiply(rows, psi_, out); }
  State state() const override {
    State state;
    state.put("psi", psi_);
    return state;
  }

 private:
  Matrix<float> psi_;
};

std::shared_ptr<const FeatureMap> load_projection_map(const State& state, Index inputs) {
  return std::make_shared<ProjectionMap>(state.floats("psi", inputs));
}

Posterior describe_projection(const Projection& projection) {
  const Matrix<float>& psi = projection.psi();
  Posterior posterior{.stick_a = projection.sticks().a(),
                      .stick_b = projection.sticks().b(),
                      .usage = projection.counts(),
                      .loadings = Matrix<float>(psi.cols(), psi.rows()),
                      .learned = {{"alpha", projection.sticks().alpha()},
                                  {"truncation", static_cast<double>(psi.cols())},
                                  {"noise_variance", projection.variances().noise},
                                  {"weight_variance", projection.variances().weight}}};
  for (double& usage : posterior.usage) usage /= static_cast<double>(psi.rows());
  transpose(psi, posterior.loadings);
  return posterior;
}

/// The share of the objective that the last iteration gained.
double last_joint_gain(const std::vector<Iteration>& trace) {
  if (trace.size() < 2) return HUGE_VAL;
  const double now = trace.back().objective.total();
  return (trace[trace.size() - 2].objective.total() - now) / std::max(std::abs(now), 1e-300);
}

/// The first iteration is the two-stage model (the paper's footnote 17), and the joint model goes on from it.
Termination run_outer_loop(JointPosterior& posterior, const Training& training) {
  Progress& progress = training.progress;
  const bool joint = training.options.model.type == ModelType::mt_ilsvm;
  const Index limit = joint ? *training.options.inference.iterations : 1;
  const double tolerance = *training.options.inference.tolerance;
  const auto converged = [&] { return tolerance > 0 && last_joint_gain(progress.trace()) < tolerance; };
  while (progress.iterations_done() < limit && !converged()) {
    if (progress.iterations_done() > 0) posterior.step();
    if (!progress.record(posterior.objective(), posterior.projection().active_features(), limit,
                         [&] { return posterior.state(); })) {
      return Termination::stopped;
    }
  }
  if (!joint || converged()) return Termination::converged;
  if (tolerance == 0) return Termination::completed;
  if (limit > 1) {
    progress.warn(fmt::format(
        "MT-iLSVM did not converge in {} iterations: the last lowered the objective by {:.2g} of its value, "
        "and inference.tolerance is {:g}. Raise inference.iterations or model.beta.",
        limit, last_joint_gain(progress.trace()), tolerance));
  }
  return Termination::iteration_limit;
}

Learned fit_multi_task(const Training& training) {
  const ProjectionModel model = projection_model(training);
  const double gap = std::clamp(*training.options.inference.tolerance, kLeastTaskSvmGap, kTaskSvmGap);
  const State* saved = training.progress.resume();
  JointPosterior posterior = saved != nullptr
                                 ? JointPosterior(training, model, *saved)
                                 : JointPosterior(training, label_free_projection(model, training), gap);
  Termination termination = run_outer_loop(posterior, training);
  const SvmSolution& solution = posterior.solution();
  const double remaining = (solution.primal() - solution.dual) / solution.primal();
  if (termination != Termination::stopped && remaining > 10 * kTaskSvmGap) {
    training.progress.warn(fmt::format(
        "The SVMs did not converge: a relative duality gap of {:.2g} remains. Lower model.C.", remaining));
    termination = Termination::iteration_limit;
  }
  const Projection& projection = posterior.projection();
  return {std::make_shared<ProjectionMap>(projection.psi()), posterior.classifier(),
          describe_projection(projection), projection.active_features(), termination};
}

}  // namespace

Learner multi_task_learner() { return {multi_task_defaults, fit_multi_task, load_projection_map}; }

}  // namespace ilsvm
