#include "inference/amortized/generative_model.hpp"

#include <numeric>

#include "inference/learner.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

std::vector<double> in_order(std::span<const double> values, std::span<const Index> order,
                             double factor = 1) {
  std::vector<double> ordered;
  for (const Index k : order) ordered.push_back(factor * values[k]);
  return ordered;
}

Statistics standing_for(double rows, const Inputs& part) {
  return Statistics(part, rows / static_cast<double>(part.rows()));
}

}  // namespace

GenerativeModel::GenerativeModel(const Inputs& inputs, const Options& options, Index sample_rows)
    : inputs_(&inputs),
      prior_(prior_of(options)),
      rough_prior_(prior_of(options, true)),
      sample_(inputs.select(Random(options.seed, "model sample").sample(inputs.rows(), sample_rows))),
      of_sample_(standing_for(rows(), sample_)),
      of_probe_(standing_for(
          rows(), sample_.select(Random(options.seed, "model probe").sample(sample_.rows(), 512)))),
      factors_(FactorSettings::of(options), of_sample_) {}

void GenerativeModel::refresh(const SigmoidEncoder& encoder) {
  update_factors(encoder, factors_.features() == encoder.features() ? 6 : 12);
  fit_rates(*rough_prior_);
}

void GenerativeModel::restart(const SigmoidEncoder& encoder) {
  factors_ = Factors(factors_.settings, of_sample_);
  update_factors(encoder, 30);
  fit_rates(*prior_);
}

void GenerativeModel::update_factors(const SigmoidEncoder& encoder, Index solver_steps) {
  constexpr Index kBoundRounds = 8;  // each tightens the bound that the last has moved away from
  const Matrix<float> psi = encoder.apply_all(sample_);
  Statistics statistics = of_sample_;
  factors_.tighten(sample_, psi, statistics);
  statistics.gather(psi);
  for (Index round = 0; round < (factors_.settings.likelihood->is_gaussian() ? 1 : kBoundRounds); ++round) {
    factors_.update_loadings(statistics, solver_steps);
    factors_.update_weight_variance();
    factors_.update_noise_variance(sample_, psi, statistics);
  }
  counts_ = statistics.counts();
}

void GenerativeModel::fit_rates(const FeaturePrior& prior) {
  order_ = usage_order(counts_);
  rates_ = prior.fit(in_order(counts_, order_), rows());
  const std::vector<float> ordered = rates_.log_odds();
  std::vector<float> log_odds(ordered.size());
  for (std::size_t i = 0; i < ordered.size(); ++i) log_odds[order_[i]] = ordered[i];
  rows_ = factors_.for_rows(*inputs_);
  coupling_ = Coupling(std::move(rows_.gram), std::move(log_odds));
}

void GenerativeModel::fields(std::span<const Index> rows, ConstView psi, View out) const {
  Inputs responses = inputs_->select(rows);
  if (!rows_.likelihood->is_gaussian())
    responses = rows_.bound(responses, psi, rows_.noise_variance).responses;
  parallel_blocks(psi.rows, 32, [&](Range part) {
    Matrix<float> linear(part.size(), psi.cols);
    rows_.linear(responses, part, linear);
    coupling_.fields(linear, psi.row_block(part), out.row_block(part));
  });
}

Algorithm::Status GenerativeModel::estimate(const SigmoidEncoder& encoder, double beta) const {
  const Matrix<float> psi = encoder.apply_all(of_probe_.responses);
  Statistics probe = of_probe_;
  factors_.tighten(of_probe_.responses, psi, probe);
  const double energy = sum_blocks(psi.rows(), 64, [&](Range part) {
    Matrix<float> linear(part.size(), psi.cols());
    rows_.linear(probe.responses, part, linear);
    std::vector<double> energies(part.size());
    coupling_.energies(linear, psi.view().row_block(part), energies);
    return std::accumulate(energies.begin(), energies.end(), 0.0);
  });
  const std::vector<double> counts = in_order(feature_counts(psi), order_, probe.multiplicity);
  const double all_entropy = probe.multiplicity * entropy(psi);
  // A row's energy also holds its entropy and the prior's log odds, which belong to the KL term.
  const std::vector<float> log_odds = rates_.log_odds();
  const double likelihood = probe.multiplicity * energy + factors_.likelihood_without_features(probe) +
                            std::inner_product(counts.begin(), counts.end(), log_odds.begin(), all_entropy);
  return {{beta * (rates_.energy(counts, rows()) - all_entropy + factors_.kl()), beta * likelihood},
          ilsvm::active_features(counts, rows())};
}

Index GenerativeModel::active_features() const { return ilsvm::active_features(counts_, rows()); }

Posterior GenerativeModel::posterior() const {
  return summarise_posterior(rates_, counts_, rows(), Matrix<float>(factors_.mean.view()),
                             factors_.noise_variance, factors_.weight_variance);
}

State GenerativeModel::state() const {
  State state;
  state.put("factors", factors_.state());
  state.put("counts", counts_);
  return state;
}

void GenerativeModel::restore(const State& state) {
  factors_.restore(state.part("factors"));
  counts_ = state.double_vector("counts", factors_.features());
  fit_rates(*rough_prior_);
}

}  // namespace ilsvm
