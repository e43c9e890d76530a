#include "model/learner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/multi_task/defaults.hpp"
#include "model/multi_task/joint.hpp"
#include "model/multi_task/setup.hpp"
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
  bool linear() const override { return true; }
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

/// The first iteration is the two-stage model (the paper's footnote 17), and the joint model goes on from it.
class OuterLoop {
 public:
  OuterLoop(const Training& training, const ProjectionModel& model)
      : progress_(training.progress),
        joint_(training.options.model.type == ModelType::mt_ilsvm),
        limit_(joint_ ? *training.options.inference.iterations : 1),
        tolerance_(*training.options.inference.tolerance),
        posterior_(progress_.resume() != nullptr
                       ? JointPosterior(training, model, progress_.resume()->part("posterior"))
                       : JointPosterior(training, label_free_projection(model, training),
                                        std::clamp(tolerance_, kLeastTaskSvmGap, kTaskSvmGap))),
        gain_(progress_.resume() != nullptr ? progress_.resume()->number("gain") : 1) {}

  Termination run() {
    while (progress_.iterations_done() < limit_ && !converged()) {
      if (progress_.iterations_done() > 0) step();
      if (converged() || progress_.iterations_done() + 1 == limit_) posterior_.finish();
      if (!progress_.record(posterior_.objective(), posterior_.projection().active_features(), limit_,
                            [this] { return state(); })) {
        return Termination::stopped;
      }
    }
    return verdict();
  }

  const JointPosterior& posterior() const { return posterior_; }

 private:
  bool converged() const { return gain_ < tolerance_ && tolerance_ > 0; }

  void step() {
    const double before = posterior_.objective().total();
    posterior_.step();
    gain_ = (before - posterior_.objective().total()) / std::max(std::abs(before), 1e-300);
  }

  State state() const {
    State state;
    state.put("posterior", posterior_.state());
    state.put("gain", gain_);
    return state;
  }

  Termination verdict() const {
    if (posterior_.remaining_gap() > 10 * kTaskSvmGap) {
      progress_.warn(fmt::format(
          "the tasks' SVMs did not converge: their duality gap is {:.2g} of their objective. Lower model.C",
          posterior_.remaining_gap()));
      return Termination::iteration_limit;
    }
    if (!joint_ || converged()) return Termination::converged;
    if (tolerance_ == 0) return Termination::completed;
    progress_.warn(fmt::format(
        "MT-iLSVM did not converge in {} iterations: the last lowered the objective by {:.2g} of its value, "
        "and the tolerance is {:g}. Raise inference.iterations or model.beta",
        limit_, gain_, tolerance_));
    return Termination::iteration_limit;
  }

  Progress& progress_;
  bool joint_;
  Index limit_;
  double tolerance_;
  JointPosterior posterior_;
  double gain_;  ///< the share of the objective by which the last step lowered it
};

Learned fit_multi_task(const Training& training) {
  const ProjectionModel model = projection_model(training);
  OuterLoop loop(training, model);
  const Termination termination = loop.run();
  const Projection& projection = loop.posterior().projection();
  return {std::make_shared<ProjectionMap>(projection.psi()), loop.posterior().classifier(),
          describe_projection(projection), projection.active_features(), termination};
}

}  // namespace

Learner multi_task_learner() { return {multi_task_defaults, fit_multi_task, load_projection_map}; }

}  // namespace ilsvm
