#include "ibp/factor_model.hpp"

#include "ibp/usage.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {

FactorModel::FactorModel(const Inputs& inputs, InputMoments moments, const FactorModelSettings& settings)
    : inputs_(&inputs),
      settings_(settings),
      row_weights_(settings.noise_per_row ? inputs.rows() : 0, 1),
      sticks_(0, settings.alpha.value_or(1)),
      factors_(settings.factors, moments),
      statistics_{.inputs = std::move(moments)} {
  replace_features(Matrix<float>(inputs.rows(), 0));
}

void FactorModel::replace_features(Matrix<float> psi) {
  set_psi(std::move(psi));
  // The search for alpha starts near its estimate, K over the logarithm of the rows.
  const double alpha = settings_.alpha.value_or(1 + static_cast<double>(features()) / 4);
  sticks_ = Sticks::fitted(counts_, static_cast<double>(rows()), alpha, !settings_.alpha);
  // The first update still has the variances of the old features.
  factors_.update(statistics_);
  factors_.update(statistics_);
}

void FactorModel::set_psi(Matrix<float> psi) {
  psi_ = std::move(psi);
  gather();
}

void FactorModel::gather() {
  if (settings_.noise_per_row) statistics_.inputs = input_moments(*inputs_, row_weights_);
  statistics_ = gather_statistics(*inputs_, psi_, std::move(statistics_.inputs), row_weights_);
  counts_ = row_weights_.empty() ? statistics_.counts() : feature_counts(psi_);
  entropy_ = entropy(psi_);
}

void FactorModel::update_shared() {
  constexpr Index kStickPasses = 8;
  for (Index pass = 0; pass < kStickPasses; ++pass) {
    sticks_.update(counts_, static_cast<double>(rows()), 1);
    if (!settings_.alpha) sticks_.estimate_alpha();
  }
  factors_.update(statistics_);
}

void FactorModel::for_blocks(const std::function<void(const RowBlock&)>& work, bool estimates_noise) {
  LikelihoodTerms terms = factors_.terms();
  terms.zero_row = inputs_->zero_row_times(terms.loadings);
  const Coupling coupling(terms.gram, sticks_.log_odds());
  const auto noise = estimates_noise ? std::optional(RowNoise(factors_, terms)) : std::nullopt;
  parallel_blocks(rows(), Coupling::kBlockRows, [&](Range rows) {
    const View psi = psi_.view().row_block(rows);
    auto linear = Matrix<float>::unset(rows.size(), features());
    terms.linear(*inputs_, rows, linear);
    if (!settings_.noise_per_row) return work({rows, coupling, linear, psi, {}});
    const std::span<float> weights = std::span(row_weights_).subspan(rows.begin, rows.size());
    work({rows, coupling, weighted_rows(linear, weights), psi, weights});
    if (noise) noise->best_weights(noise->distances(*inputs_, rows), linear, psi, weights);
  });
}

void FactorModel::visit_rows(const std::function<void(const RowBlock&)>& visit) { for_blocks(visit, false); }

void FactorModel::update_rows(const std::function<void(const RowBlock&)>& update) {
  for_blocks(update, settings_.noise_per_row);
}

double FactorModel::improve() {
  const double before = energy();
  update_rows([](const RowBlock& block) {
    block.coupling.sweep(block.linear, block.psi, kSweepPasses, block.weights);
  });
  gather();
  update_shared();
  return before - energy();
}

double FactorModel::kl() const {
  return sticks_.energy(counts_, static_cast<double>(rows())) - entropy_ + factors_.kl();
}

std::vector<float> FactorModel::usage() const {
  std::vector<float> shares;
  for (const double count : counts_)
    shares.push_back(static_cast<float>(count / static_cast<double>(rows())));
  return shares;
}

Index FactorModel::active() const { return active_features(counts_, static_cast<double>(rows())); }

State FactorModel::state() const {
  State state;
  state.put("psi", psi_);
  state.put("row_weights", std::span<const float>(row_weights_));
  state.put("sticks", sticks_.state());
  state.put("factors", factors_.state());
  return state;
}

void FactorModel::restore(const State& state) {
  factors_.restore(state.part("factors"));
  sticks_ = Sticks::load(state.part("sticks"), factors_.features());
  row_weights_ = state.float_vector("row_weights", std::ssize(row_weights_));
  set_psi(state.floats("psi", rows(), factors_.features()));
}

}  // namespace ilsvm
