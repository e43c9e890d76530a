#include "inference/mean_field/margin_term.hpp"

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"

namespace ilsvm {

MarginTerm::MarginTerm(const Training& training, ConstView latent, std::optional<Inputs> appended,
                       const State* saved)
    : training_(training),
      appended_(std::move(appended)),
      settings_(svm_settings(features(latent), training.options, training.knowledge)),
      solver_(training.margin, settings_) {
  const Matrix<float> zeros(training.margin.rows(), training.margin.outputs());
  solution.margin_term = settings_.C * training.margin.total(zeros);
  if (saved == nullptr) return;
  settings_.bias_feature = saved->number("bias_feature");
  solver_ = SvmSolver(training.margin, settings_);
  restore(*saved);
}

SvmSolution MarginTerm::solved(ConstView latent, const SvmStop& stop) {
  const Inputs& rows = training_.knowledge.probes;
  const Inputs inputs = appended_ && rows.rows() > 0
                            ? Inputs(rows.raw(), to_vector<float>(vec(appended_->centre())),
                                     to_vector<float>(vec(appended_->scale())))
                            : Inputs();
  const Features probes{probe_latent, appended_ ? &inputs : nullptr};
  return solver_.solve({latent, features(latent).inputs, &probes}, stop);
}

void MarginTerm::solve(ConstView latent, const SvmStop& stop) {
  solution = solved(latent, stop);
  solver_.require_feasible(solution);
}

bool MarginTerm::solve_below(double bar, ConstView latent, const SvmStop& stop,
                             const std::vector<Index>* columns) {
  if (!(bar > 0)) return false;
  const State before = state();
  if (columns != nullptr) select(*columns);
  solution = solved(latent, stop);
  if (solution.primal() < bar) return true;
  restore(before);
  return false;
}

void MarginTerm::select(std::span<const Index> columns) {
  std::vector<float> centre;
  for (const Index k : columns) centre.push_back(settings_.latent_centre[k]);
  if (centre != settings_.latent_centre) solver_.set_latent_centre(settings_.latent_centre = centre);
}

std::span<const float> MarginTerm::weights(Index row, Index output) const {
  const std::vector<std::int32_t>& task =
      (row < training_.margin.rows() ? training_.margin.targets() : training_.knowledge.targets).task;
  const Classifier& classifier = solution.classifier;
  return classifier.weights.row(classifier.first_row(task.empty() ? kUnseenTask : task[row]) + output);
}

void MarginTerm::add_pull(Index row, double scale, std::span<float> out) const {
  for (const Matrix<float>* all : {&solver_.duals(), &solver_.constraint_pull()}) {
    for (Index output = 0; row < all->rows() && output < all->cols(); ++output) {
      if (const float dual = (*all)(row, output); dual != 0)
        add_scaled(static_cast<float>(scale * dual), weights(row, output).first(out.size()), out);
    }
  }
}

Matrix<float> MarginTerm::scores(ConstView latent) const {
  return solution.classifier.scores(features(latent), training_.margin.targets().task);
}

State MarginTerm::state() const {
  State state;
  state.put("centre", settings_.latent_centre);
  state.put("bias_feature", settings_.bias_feature);
  state.put("solver", solver_.state());
  state.put("classifier", solution.classifier.state());
  state.put("terms", std::vector{solution.weight_term, solution.margin_term, solution.dual});
  return state;
}

void MarginTerm::restore(const State& state) {
  settings_.latent_centre = state.float_vector("centre");
  solver_.restore(state.part("solver"));
  const std::vector<double> terms = state.double_vector("terms", 3);
  solution = {Classifier::load(state.part("classifier")), terms[0], terms[1], terms[2]};
}

}  // namespace ilsvm
