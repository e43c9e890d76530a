#include "model/amortized/truncation.hpp"

#include <cmath>

#include "ibp/usage.hpp"
#include "numeric/kernels.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// Centres psi in place, and returns the column means.
std::vector<float> centre_columns(View psi) {
  std::vector<float> means(psi.cols);
  column_sums(psi, means);
  for (float& mean : means) mean /= static_cast<float>(psi.rows);
  add_to_rows(-1, means, psi);
  return means;
}

/// Replaces psi_k in the scores by its least-squares fit: intercept + slope * psi_other.
void substitute(Classifier& classifier, Index k, float intercept, Index other, float slope) {
  for (Index row = 0; row < classifier.weights.rows(); ++row) {
    const float weight = std::exchange(classifier.weights(row, k), 0.0F);
    classifier.bias[row] += weight * intercept;
    classifier.weights(row, other) += weight * slope;
  }
}

}  // namespace

bool growth_helps(const Inputs& inputs, const Margin& margin, const Network& network, Range newest,
                  Index seed) {
  constexpr double kNegligibleLoss = 0.02;
  constexpr double kLeastGain = 0.01;
  std::vector<Index> rows = margin.targets().labelled_rows();
  Random(seed, "growth sample").shuffle(rows);
  rows.resize(std::min<std::size_t>(rows.size(), 1024));
  const Margin sampled(margin.targets().select(rows), margin.settings());
  const Matrix<float> psi = network.encoder().apply_all(inputs.select(rows));
  Classifier classifier = network.classifier();
  const auto loss = [&] { return sampled.total(classifier.scores({psi}, sampled.targets().task)); };

  const double with_newest = loss();
  const std::vector<double> counts = feature_counts(psi);
  for (Index k = newest.begin; k < newest.end; ++k) {
    substitute(classifier, k, static_cast<float>(counts[k] / static_cast<double>(psi.rows())), k, 0);
  }
  return with_newest > kNegligibleLoss * static_cast<double>(rows.size()) &&
         loss() > (1 + kLeastGain) * with_newest;
}

void tidy_features(const Inputs& sample, bool prune, SigmoidEncoder& encoder, Classifier& classifier) {
  // A feature goes when a constant or another feature predicts it with this error, in root mean square.
  constexpr float kDeadDeviation = 0.002F;
  constexpr float kDuplicateError = 0.02F;  // as a share of its deviation
  Matrix<float> psi = encoder.apply_all(sample);
  const std::vector<Index> order = usage_order(feature_counts(psi));
  const std::vector<float> means = centre_columns(psi);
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

  encoder = SigmoidEncoder(select_features(encoder.weights, kept), select_features(encoder.offsets, kept));
  classifier.weights = select_features(classifier.weights, kept);
}

}  // namespace ilsvm
