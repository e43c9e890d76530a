// iLSVM with the label-free posterior psi_n = sigmoid(A^T x_n + c); docs/amortized.md has the mathematics.
#include <fmt/core.h>

#include <cmath>

#include "model/amortized/defaults.hpp"
#include "model/amortized/trainer.hpp"
#include "model/amortized/truncation.hpp"
#include "model/svm_settings.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

Objective objective_of(const GenerativeModel::Estimate& model, double beta, double weights, double margin) {
  return {beta * model.kl, beta * model.likelihood, weights, margin};
}

bool has_settled(const std::vector<Iteration>& trace, double tolerance) {
  if (trace.size() < 2) return false;
  const double last = trace.back().objective.total();
  return std::abs(trace[trace.size() - 2].objective.total() - last) < tolerance * std::abs(last);
}

Termination run_epochs(const Training& training, Trainer& trainer) {
  const Options& options = training.options;
  Progress& progress = training.progress;
  const Index epochs = *options.inference.iterations;
  if (progress.resume() != nullptr) trainer.restore(*progress.resume());
  while (!has_settled(progress.trace(), *options.inference.tolerance)) {
    if (progress.iterations_done() >= epochs) return Termination::completed;
    const double loss = trainer.run_epoch(progress.iterations_done());
    const GenerativeModel::Estimate model = trainer.model().estimate(trainer.network().encoder());
    const Objective objective =
        objective_of(model, *options.model.beta, trainer.network().prior_term(), *options.model.C * loss);
    if (!std::isfinite(objective.total())) {
      throw InputError(
          "the objective overflowed: lower amortized.rate, or let preprocess.scale scale the inputs");
    }
    if (!progress.record(objective, model.active_features, epochs, [&] { return trainer.state(); })) {
      return Termination::stopped;
    }
  }
  return Termination::converged;
}

/// The SVM subproblem [34] on the final features.
SvmSolution solve_classifier(const Training& training, const SigmoidEncoder& encoder) {
  const Options& options = training.options;
  require_memory(4.0 * static_cast<double>(training.inputs.rows() * encoder.features()),
                 "amortized.final_svm");
  const Matrix<float> psi = encoder.apply_all(training.inputs);
  const Features features{psi, *options.model.append_inputs ? &training.inputs : nullptr};
  // Small problems can afford the many passes that a nearly exact fit needs.
  const Index work = features.rows() * (features.cols() + 16) * training.margin.outputs();
  const SvmStop stop{.gap = 1e-2,
                     .passes = std::clamp<Index>(2'000'000'000 / work, 200, 20000),
                     .on_check = [&](double, double, double) {
                       training.progress.poll("solving the SVM");
                       return true;
                     }};
  SvmSolution solution =
      SvmSolver(training.margin, svm_settings_for(features, options)).solve(features, stop);
  if (!solution.converged) {
    training.progress.warn(
        fmt::format("the final SVM stopped at a duality gap of {:.2g} of its objective: lower model.C",
                    1 - solution.dual / solution.primal()));
  }
  return solution;
}

Learned fit_amortized(const Training& training) {
  const Options& options = training.options;
  Trainer trainer(training.inputs, training.margin, options);
  Learned learned;
  learned.termination = run_epochs(training, trainer);

  SigmoidEncoder encoder = trainer.network().encoder();
  learned.classifier = trainer.network().classifier();
  GenerativeModel& model = trainer.model();
  tidy_features(model.sample(), prunes_features(options), encoder, learned.classifier);
  model.restart(encoder);

  const bool needs_svm = options.model.type == ModelType::ibp_svm || *options.model.append_inputs;
  if (training.margin.outputs() > 0 && (needs_svm || *options.amortized.final_svm)) {
    SvmSolution solution = solve_classifier(training, encoder);
    learned.classifier = std::move(solution.classifier);
    training.progress.record(objective_of(model.estimate(encoder), *options.model.beta, solution.weight_term,
                                          solution.margin_term),
                             model.active_features(), training.progress.iterations_done() + 1, {});
  }
  learned.posterior = model.posterior();
  learned.active_features = model.active_features();
  learned.feature_map = std::make_shared<const SigmoidEncoder>(std::move(encoder));
  return learned;
}

}  // namespace

Learner amortized_learner() { return {amortized_defaults, fit_amortized, SigmoidEncoder::load}; }

}  // namespace ilsvm
