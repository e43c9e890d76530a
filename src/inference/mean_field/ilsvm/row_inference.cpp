#include "inference/mean_field/ilsvm/row_inference.hpp"

#include "numeric/eigen.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

/// Rises geometrically to 1, from a power at which a typical feature's entropy outweighs its likelihood.
std::vector<float> inverse_temperatures(const Matrix<float>& gram) {
  constexpr int kRising = 12;
  constexpr int kAtFullWeight = 4;
  const double first =
      std::min(0.1, 2 * static_cast<double>(gram.rows() + 1) / (mat(gram).cast<double>().trace() + 1));
  std::vector<float> powers(kRising + kAtFullWeight, 1);
  for (int pass = 0; pass < kRising; ++pass)
    powers[pass] = static_cast<float>(std::pow(first, 1 - static_cast<double>(pass) / kRising));
  return powers;
}

}  // namespace

RowInference::RowInference(const FactorModel& model)
    : start_(to_vector<float>(vec(model.counts) / model.rows())),
      log_odds_(model.rates.log_odds()),
      rows_(model.factors.for_rows(model.statistics.responses)),
      coupling_(rows_.gram, log_odds_),
      tempering_(inverse_temperatures(rows_.gram)),
      noise_per_row_(!model.row_weights.empty()) {
  rows_.zero_row.clear();  // as in a loaded model
}

RowInference::RowInference(const State& state, Index inputs, std::shared_ptr<const Likelihood> likelihood)
    : start_(state.float_vector("start")),
      log_odds_(state.float_vector("log_odds", features())),
      rows_{std::move(likelihood), state.floats("loadings", inputs, features()),
            state.float_vector("shift", features()), state.floats("gram", features(), features())},
      coupling_(rows_.gram, log_odds_),
      tempering_(state.float_vector("heats")),
      noise_per_row_(state.has("row_noise.offset")) {
  if (!noise_per_row_ && rows_.likelihood->is_gaussian()) return;
  const State own = state.part(noise_per_row_ ? "row_noise" : "likelihood");
  rows_.offset = own.float_vector("offset", inputs);
  rows_.offset_variance = own.number("offset_variance");
  rows_.noise_variance = own.number("noise_variance");
}

void RowInference::apply(const Inputs& inputs, Range rows, View out) const {
  for (Index first = 0; first < rows.size(); first += Coupling::kBlockRows) {
    const Range block{first, std::min(first + Coupling::kBlockRows, rows.size())};
    infer_block(inputs, {rows.begin + block.begin, rows.begin + block.end}, out.row_block(block));
  }
}

void RowInference::infer_block(const Inputs& inputs, Range rows, View psi) const {
  Matrix<float> linear(rows.size(), features());
  mat(psi).rowwise() = vec(start_);
  if (!rows_.likelihood->is_gaussian()) {
    // The bound moves with psi. While the noise is taken as larger, the residuals of a poor start are no
    // outliers.
    const Inputs block = inputs.select(rows);
    for (const float& power : tempering_) {
      rows_.linear(rows_.bound(block, psi, rows_.noise_variance / power).responses, {0, psi.rows}, linear);
      coupling_.anneal(linear, psi, {&power, 1});
    }
    return;
  }
  rows_.linear(inputs, rows, linear);
  coupling_.anneal(linear, psi, tempering_);
  constexpr Index kNoiseRounds = 3;
  std::vector<float> weights(noise_per_row_ ? rows.size() : 0);
  for (Index round = 0; noise_per_row_ && round < kNoiseRounds; ++round) {
    rows_.update_row_weights(inputs, rows, linear, psi, weights);
    coupling_.sweep(weighted_rows(linear, weights), psi, FactorModel::kSweepPasses, weights);
  }
}

std::shared_ptr<const FeatureMap> RowInference::shifted(float log_odds) const {
  auto moved = std::make_shared<RowInference>(*this);
  vec(moved->log_odds_).array() += log_odds;
  moved->coupling_ = Coupling(rows_.gram, moved->log_odds_);
  return moved;
}

State RowInference::state() const {
  State state;
  state.put("start", start_);
  state.put("log_odds", log_odds_);
  state.put("loadings", rows_.loadings);
  state.put("shift", rows_.shift);
  state.put("gram", rows_.gram);
  state.put("heats", tempering_);
  State own;
  own.put("offset", rows_.offset);
  own.put("offset_variance", rows_.offset_variance);
  own.put("noise_variance", rows_.noise_variance);
  if (noise_per_row_ || !rows_.likelihood->is_gaussian())
    state.put(noise_per_row_ ? "row_noise" : "likelihood", own);
  return state;
}

}  // namespace ilsvm
