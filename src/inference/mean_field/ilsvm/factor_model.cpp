#include "inference/mean_field/ilsvm/factor_model.hpp"

#include "numeric/parallel.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

FactorModel::FactorModel(const Inputs& inputs, std::shared_ptr<const FeaturePrior> prior,
                         FactorSettings settings, bool noise_per_row)
    : inputs(&inputs),
      prior(std::move(prior)),
      psi(inputs.rows(), 0),
      row_weights(noise_per_row ? inputs.rows() : 0, 1),
      statistics(inputs),
      factors(std::move(settings), statistics) {
  factors.tighten(inputs, psi, statistics);
  replace_features(psi);
}

void FactorModel::replace_features(Matrix<float> features) {
  psi = std::move(features);
  gather();
  rates = prior->fit(counts, rows());
  // The first round still has the variances of the old features.
  for (int round = 0; round < 2; ++round) {
    factors.update_loadings(statistics);
    factors.update_weight_variance();
    factors.update_noise_variance(*inputs, psi, statistics);
  }
}

void FactorModel::gather() {
  if (!row_weights.empty()) statistics.gather_responses(row_weights);
  statistics.gather(psi, row_weights);
  counts = row_weights.empty() ? statistics.counts() : feature_counts(psi);
  entropy = ilsvm::entropy(psi);
}

void FactorModel::visit_rows(const std::function<void(const RowBlock&)>& visit, bool updates_weights) {
  const RowLikelihood likelihood = factors.for_rows(statistics.responses);
  const Coupling coupling(likelihood.gram, rates.log_odds());
  parallel_blocks(psi.rows(), Coupling::kBlockRows, [&](Range rows) {
    const View block = psi.view().row_block(rows);
    auto linear = Matrix<float>::unset(rows.size(), features());
    likelihood.linear(statistics.responses, rows, linear);
    if (row_weights.empty()) return visit({rows, coupling, linear, block, {}});
    const std::span<float> weights = std::span(row_weights).subspan(rows.begin, rows.size());
    visit({rows, coupling, weighted_rows(linear, weights), block, weights});
    if (updates_weights) likelihood.update_row_weights(*inputs, rows, linear, block, weights);
  });
}

State FactorModel::state() const {
  State state;
  state.put("psi", psi);
  state.put("row_weights", row_weights);
  state.put("rates", rates.state());
  state.put("factors", factors.state());
  return state;
}

void FactorModel::restore(const State& state) {
  factors.restore(state.part("factors"));
  rates = FeatureRates::load(state.part("rates"), factors.features());
  row_weights = state.float_vector("row_weights", std::ssize(row_weights));
  psi = state.floats("psi", psi.rows(), factors.features());
  factors.tighten(*inputs, psi, statistics);
  gather();
}

}  // namespace ilsvm
