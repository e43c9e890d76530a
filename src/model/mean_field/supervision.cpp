#include "model/mean_field/supervision.hpp"

#include "model/svm_settings.hpp"
#include "numeric/kernels.hpp"

namespace ilsvm {

Supervision::Supervision(const Training& training, ConstView psi)
    : training_(training),
      settings_(svm_settings_for(features(psi), training.options)),
      solver_(training.margin, settings_),
      scores_(training.margin.rows(), training.margin.outputs()) {
  solution_.margin_term = settings_.C * training.margin.total(scores_);
}

Supervision::Supervision(const Training& training, const State& state)
    : training_(training),
      settings_{.C = *training.options.model.C,
                .bias_feature = state.number("bias_feature"),
                .common_variance = *training.options.model.common_variance,
                .seed = training.options.seed},
      solver_(training.margin, settings_) {
  restore(state);
}

Features Supervision::features(ConstView psi) const {
  return {psi, *training_.options.model.append_inputs ? &training_.inputs : nullptr};
}

void Supervision::solve(ConstView psi, const SvmStop& stop) {
  solution_ = solver_.solve(features(psi), stop);
  scores_ = solution_.classifier.scores(features(psi), training_.margin.targets().task);
}

void Supervision::select(std::span<const Index> features) {
  std::vector<float> centre;
  for (const Index k : features) centre.push_back(settings_.latent_centre[k]);
  if (centre == settings_.latent_centre) return;
  settings_.latent_centre = centre;
  solver_.set_latent_centre(std::move(centre));
}

std::span<const float> Supervision::latent_weights(Index row, Index output) const {
  const std::vector<std::int32_t>& task = training_.margin.targets().task;
  const Classifier& classifier = solution_.classifier;
  const Index first = classifier.first_row(task.empty() ? kUnseenTask : task[row]);
  return classifier.weights.row(first + output).first(settings_.latent_centre.size());
}

Supervision::Sweep Supervision::propose(const RowBlock& block) const {
  const Matrix<float>& duals = solver_.duals();
  const double beta = *training_.options.model.beta;
  Matrix<float> linear(block.linear);
  for (Index r = 0; r < linear.rows(); ++r) {
    const Index row = block.rows.begin + r;
    for (Index output = 0; output < duals.cols(); ++output) {
      if (duals(row, output) == 0) continue;
      add_scaled(static_cast<float>(duals(row, output) / beta), latent_weights(row, output), linear.row(r));
    }
  }
  Sweep sweep{.psi = Matrix<float>(block.psi)};
  sweep.gains = block.coupling.measured_sweep(linear, sweep.psi, FactorModel::kSweepPasses, block.weights);
  return sweep;
}

Supervision::Gains Supervision::update_block(const RowBlock& block) {
  const Margin& margin = training_.margin;
  const ModelOptions& options = training_.options.model;
  const auto [proposal, gains] = propose(block);
  std::vector<float> step(proposal.cols());
  std::vector<float> scores(scores_.cols());
  Gains sum;
  for (Index r = 0; r < proposal.rows(); ++r) {
    const Index row = block.rows.begin + r;
    std::ranges::transform(proposal.row(r), block.psi.row(r), step.begin(), std::minus());
    double dual_gain = 0;
    for (Index output = 0; output < scores_.cols(); ++output) {
      const float change = dot(latent_weights(row, output), step);
      scores[output] = scores_(row, output) + change;
      dual_gain += solver_.duals()(row, output) * change;
    }
    // The Lagrangian has the duals times the scores where F has the loss.
    const double promised = *options.beta * gains[r];
    const double loss_change = margin.value(row, scores) - margin.value(row, scores_.row(row));
    const double gain = promised - dual_gain - *options.C * loss_change;
    if (gain < 0) {
      sum.forgone += promised;
      continue;
    }
    sum.taken += gain;
    std::ranges::copy(proposal.row(r), block.psi.row(r).begin());
    std::ranges::copy(scores, scores_.row(row).begin());
  }
  return sum;
}

Supervision::Gains Supervision::update_rows(FactorModel& model) {
  std::vector<Gains> blocks(model.rows() / Coupling::kBlockRows + 1);
  model.update_rows(
      [&](const RowBlock& block) { blocks[block.rows.begin / Coupling::kBlockRows] = update_block(block); });
  solution_.margin_term = settings_.C * training_.margin.total(scores_);
  Gains sum;
  for (const Gains& block : blocks) sum = {sum.taken + block.taken, sum.forgone + block.forgone};
  return sum;
}

State Supervision::state() const {
  State state;
  state.put("centre", std::span<const float>(settings_.latent_centre));
  state.put("bias_feature", settings_.bias_feature);
  state.put("solver", solver_.state());
  state.put("classifier", solution_.classifier.state());
  state.put("weight_term", solution_.weight_term);
  state.put("margin_term", solution_.margin_term);
  state.put("scores", scores_);
  return state;
}

void Supervision::restore(const State& state) {
  settings_.latent_centre = state.float_vector("centre");
  solver_.restore(state.part("solver"));
  solution_.classifier = Classifier::load(state.part("classifier"));
  solution_.weight_term = state.number("weight_term");
  solution_.margin_term = state.number("margin_term");
  scores_ = state.floats("scores", training_.margin.rows(), training_.margin.outputs());
}

}  // namespace ilsvm
