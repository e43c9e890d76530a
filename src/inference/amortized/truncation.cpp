#include "inference/amortized/truncation.hpp"

#include <tuple>

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

/// Replaces psi_k in the scores by its least-squares fit: intercept + slope * psi_other.
void substitute(Classifier& classifier, Index k, float intercept, Index other, float slope) {
  for (Index row = 0; row < classifier.weights.rows(); ++row) {
    const float weight = std::exchange(classifier.weights(row, k), 0.0F);
    classifier.bias[row] += weight * intercept;
    classifier.weights(row, other) += weight * slope;
  }
}

}  // namespace

Growth::Growth(Index start, Index total_steps)
    : most_(kMostGrowth * start), period_(block_count(total_steps, 16)) {}

bool Growth::wants_more(Index step, Index features) {
  constexpr double kNegligibleLoss = 0.03;
  constexpr double kLeastGain = 0.02;
  if (step == 0 || step % period_ != 0 || features >= most_ || rows_ == 0) return false;
  const double loss = std::exchange(loss_, 0) / std::exchange(rows_, 0);
  const bool helps = loss > kNegligibleLoss && (step == period_ || loss < (1 - kLeastGain) * earlier_loss_);
  earlier_loss_ = helps ? loss : 0;  // no later loss beats 0, so one refusal ends the growth
  return helps;
}

State Growth::state() const {
  State state;
  state.put("losses", std::vector{loss_, rows_, earlier_loss_});
  return state;
}

void Growth::restore(const State& state) {
  const std::vector<double> losses = state.double_vector("losses", 3);
  std::tie(loss_, rows_, earlier_loss_) = std::tuple(losses[0], losses[1], losses[2]);
}

void tidy_features(const Inputs& sample, bool prune, SigmoidEncoder& encoder, Classifier& classifier) {
  // A feature goes when a constant or another feature predicts it with this error, in root mean square.
  constexpr float kDeadDeviation = 0.002F;
  constexpr float kDuplicateError = 0.02F;  // as a share of its deviation
  Matrix<float> psi = encoder.apply_all(sample);
  const std::vector<Index> order = usage_order(feature_counts(psi));
  const std::vector<float> means = column_means(psi);
  add_to_rows(-1, means, psi);
  const Matrix<float> scatter = prune ? product(transposed(psi), psi) : Matrix<float>();

  std::vector<Index> kept;
  for (const Index k : order) {
    if (prune && scatter(k, k) < kDeadDeviation * kDeadDeviation * static_cast<float>(psi.rows())) {
      substitute(classifier, k, means[k], k, 0);
      continue;
    }
    const auto twin = std::ranges::find_if(kept, [&](Index j) {
      return prune && scatter(k, j) * scatter(k, j) >
                          (1 - kDuplicateError * kDuplicateError) * scatter(k, k) * scatter(j, j);
    });
    if (twin == kept.end()) {
      kept.push_back(k);
      continue;
    }
    const float slope = scatter(k, *twin) / scatter(*twin, *twin);
    substitute(classifier, k, means[k] - slope * means[*twin], *twin, slope);
  }

  encoder = SigmoidEncoder(select_features(encoder.weights, kept), select_features(encoder.offsets, kept),
                           encoder.knots);
  classifier.weights = select_features(classifier.weights, kept);
}

}  // namespace ilsvm
