#include "model/amortized/generative_model.hpp"

#include <numeric>

#include "ibp/usage.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kRoughStickCycles = 2;
constexpr Index kCloseStickCycles = 20;

std::vector<double> in_order(std::span<const double> values, std::span<const Index> order) {
  std::vector<double> ordered;
  for (const Index k : order) ordered.push_back(values[k]);
  return ordered;
}

}  // namespace

GenerativeModel::GenerativeModel(const Inputs& inputs, const Options& options)
    : inputs_(&inputs),
      alpha_(options.model.alpha),
      sample_(inputs.select(Random(options.seed, "model sample").sample(inputs.rows(), 4096))),
      probe_(sample_.select(Random(options.seed, "model probe").sample(sample_.rows(), 512))),
      sample_moments_(input_moments(sample_)),
      probe_moments_(input_moments(probe_)),
      factors_(
          {options.mean_field.noise_variance, options.mean_field.weight_variance, options.mean_field.offset},
          sample_moments_) {}

void GenerativeModel::refresh(const SigmoidEncoder& encoder) {
  update(encoder, factors_.features() == encoder.features() ? 6 : 12);
  fit_sticks(kRoughStickCycles);
}

void GenerativeModel::restart(const SigmoidEncoder& encoder) {
  factors_ = Factors(factors_.settings(), sample_moments_);
  update(encoder, 30);
  fit_sticks(kCloseStickCycles);
}

void GenerativeModel::update(const SigmoidEncoder& encoder, Index solver_steps) {
  Statistics statistics = gather_statistics(sample_, encoder.apply_all(sample_), sample_moments_);
  statistics.scale(rows() / static_cast<double>(sample_.rows()));
  factors_.refine(statistics, solver_steps);
  counts_ = statistics.counts();
}

void GenerativeModel::fit_sticks(Index cycles) {
  order_ = usage_order(counts_);
  sticks_ = Sticks::fitted(in_order(counts_, order_), rows(), alpha_.value_or(10), !alpha_, cycles);
  const std::vector<float> ordered = sticks_.log_odds();
  std::vector<float> log_odds(ordered.size());
  for (std::size_t i = 0; i < ordered.size(); ++i) log_odds[order_[i]] = ordered[i];
  terms_ = factors_.terms();
  terms_.zero_row = inputs_->zero_row_times(terms_.loadings);
  coupling_ = Coupling(std::move(terms_.gram), std::move(log_odds));
}

void GenerativeModel::fields(std::span<const Index> rows, ConstView psi, View out) const {
  const Inputs chosen = inputs_->select(rows);
  parallel_blocks(psi.rows, 32, [&](Range part) {
    Matrix<float> linear(part.size(), psi.cols);
    terms_.linear(chosen, part, linear);
    coupling_.fields(linear, psi.row_block(part), out.row_block(part));
  });
}

GenerativeModel::Estimate GenerativeModel::estimate(const SigmoidEncoder& encoder) const {
  const Matrix<float> psi = encoder.apply_all(probe_);
  const Matrix<float> linear = terms_.linear(probe_);
  std::vector<double> energies(psi.rows());
  parallel_blocks(psi.rows(), 64, [&](Range part) {
    coupling_.energies(linear.view().row_block(part), psi.view().row_block(part),
                       std::span(energies).subspan(part.begin, part.size()));
  });
  const double scale = rows() / static_cast<double>(probe_.rows());
  std::vector<double> counts = in_order(feature_counts(psi), order_);
  for (double& count : counts) count *= scale;
  const double all_entropy = scale * entropy(psi);
  // A row's energy also holds its entropy and the prior's log odds, which belong to the KL term.
  const std::vector<float> log_odds = sticks_.log_odds();
  const double likelihood = scale * std::accumulate(energies.begin(), energies.end(),
                                                    factors_.likelihood_without_features(probe_moments_)) +
                            std::inner_product(counts.begin(), counts.end(), log_odds.begin(), all_entropy);
  return {sticks_.energy(counts, rows()) - all_entropy + factors_.kl(), likelihood,
          ilsvm::active_features(counts, rows())};
}

Index GenerativeModel::active_features() const { return ilsvm::active_features(counts_, rows()); }

Posterior GenerativeModel::posterior() const {
  Posterior posterior{.stick_a = sticks_.a(),
                      .stick_b = sticks_.b(),
                      .usage = counts_,
                      .loadings = Matrix<float>(factors_.mean().view()),
                      .learned = {{"alpha", sticks_.alpha()},
                                  {"truncation", static_cast<double>(counts_.size())},
                                  {"noise_variance", factors_.noise_variance()},
                                  {"weight_variance", factors_.weight_variance()}}};
  for (double& usage : posterior.usage) usage /= rows();
  return posterior;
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
  fit_sticks(kRoughStickCycles);
}

}  // namespace ilsvm
