#include "model/mean_field/row_inference.hpp"

#include <cmath>

#include "ibp/usage.hpp"

namespace ilsvm {
namespace {

/// Rises geometrically to 1, from a heat at which a typical feature's entropy outweighs its likelihood.
std::vector<float> rising_heats(const Matrix<float>& gram) {
  constexpr int kRising = 12;
  constexpr int kAtFullWeight = 4;
  double trace = 0;
  for (Index k = 0; k < gram.rows(); ++k) trace += gram(k, k);
  const double first = std::min(0.1, 2 * static_cast<double>(gram.rows() + 1) / (trace + 1));
  std::vector<float> heats(kRising + kAtFullWeight, 1);
  for (int pass = 0; pass < kRising; ++pass) {
    heats[pass] = static_cast<float>(std::pow(first, 1 - static_cast<double>(pass) / kRising));
  }
  return heats;
}

}  // namespace

RowInference::RowInference(const FactorModel& model)
    : start_(model.usage()),
      log_odds_(model.sticks().log_odds()),
      terms_(model.factors().terms()),
      coupling_(terms_.gram, log_odds_),
      heats_(rising_heats(terms_.gram)) {
  if (model.settings().noise_per_row) noise_.emplace(model.factors(), terms_);
}

RowInference::RowInference(const State& state, Index inputs)
    : start_(state.float_vector("start")),
      log_odds_(state.float_vector("log_odds", std::ssize(start_))),
      terms_{state.floats("loadings", inputs, std::ssize(start_)),
             state.float_vector("shift", std::ssize(start_)),
             state.floats("gram", std::ssize(start_), std::ssize(start_))},
      coupling_(terms_.gram, log_odds_),
      heats_(state.float_vector("heats")) {
  if (state.has("row_noise.offset")) noise_.emplace(state.part("row_noise"), terms_);
}

void RowInference::apply(const Inputs& inputs, Range rows, View out) const {
  for (Index first = 0; first < rows.size(); first += Coupling::kBlockRows) {
    const Range block{first, std::min(first + Coupling::kBlockRows, rows.size())};
    infer_block(inputs, {rows.begin + block.begin, rows.begin + block.end}, out.row_block(block));
  }
}

void RowInference::infer_block(const Inputs& inputs, Range rows, View psi) const {
  Matrix<float> linear(rows.size(), features());
  terms_.linear(inputs, rows, linear);
  for (Index r = 0; r < psi.rows; ++r) std::ranges::copy(start_, psi.row(r).begin());
  coupling_.anneal(linear, psi, heats_);
  if (!noise_) return;

  constexpr Index kNoiseRounds = 3;
  constexpr Index kPasses = 2;
  const std::vector<double> distances = noise_->distances(inputs, rows);
  std::vector<float> weights(rows.size());
  for (Index round = 0; round < kNoiseRounds; ++round) {
    noise_->best_weights(distances, linear, psi, weights);
    coupling_.sweep(weighted_rows(linear, weights), psi, kPasses, weights);
  }
}

State RowInference::state() const {
  State state;
  state.put("start", std::span<const float>(start_));
  state.put("log_odds", std::span<const float>(log_odds_));
  state.put("loadings", terms_.loadings);
  state.put("shift", std::span<const float>(terms_.shift));
  state.put("gram", terms_.gram);
  state.put("heats", std::span<const float>(heats_));
  if (noise_) state.put("row_noise", noise_->state());
  return state;
}

}  // namespace ilsvm
