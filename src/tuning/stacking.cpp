#include "tuning/stacking.hpp"

#include "numeric/eigen.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

double tempered_loss(const Margin& margin, const Matrix<float>& scores) {
  const auto loss_at = [&](float factor) {
    return margin.total(to_matrix<float>(factor * mat(scores))) / static_cast<double>(margin.rows());
  };
  double least = loss_at(1);
  if (margin.targets().problem == Problem::regression) return least;
  // The loss is convex in the factor, so one walk downhill finds the best of 0.5, 0.7, ..., 2.8.
  for (const float ratio : {1.41F, 0.71F}) {
    const double start = least;
    for (float factor = ratio; factor > 0.45F && factor < 3; factor *= ratio) {
      const double loss = loss_at(factor);
      if (loss >= least) break;
      least = loss;
    }
    if (least < start) break;
  }
  return least;
}

// Forward selection with replacement (Caruana et al. 2004), from a head start for all.
std::vector<double> stacking_weights(const Margin& margin, std::span<const Matrix<float>> scores) {
  constexpr Index kRounds = 10;
  constexpr double kPriorRows = 400;     // with this many rows, the head start is one round
  constexpr double kLeastWeight = 0.15;  // less is not worth a member's time
  const Index kinds = std::ssize(scores);
  std::vector<Index> known;
  for (Index row = 0; kinds > 1 && row < margin.rows(); ++row) {
    if (std::ranges::all_of(scores, [&](const Matrix<float>& one) { return std::isfinite(one(row, 0)); }))
      known.push_back(row);
  }
  std::vector<double> weights(kinds, 1 / static_cast<double>(kinds));
  if (known.empty()) return weights;
  std::vector<Index> rows = Random(0, "stacking").sample(std::ssize(known), 5000);
  for (Index& row : rows) row = known[row];
  const Margin judge(margin.targets().select(rows), margin.settings());
  std::vector<Matrix<float>> own;
  for (const Matrix<float>& all : scores) own.push_back(select_rows(all, rows));

  const auto loss_with = [&](Index extra) {
    Matrix<float> mean(judge.rows(), judge.outputs());
    for (Index k = 0; k < kinds; ++k)
      mat(mean) +=
          static_cast<float>((weights[k] + (k == extra ? 1 : 0)) / (vec(weights).sum() + 1)) * mat(own[k]);
    return tempered_loss(judge, mean);
  };
  std::ranges::fill(weights, kPriorRows / static_cast<double>(rows.size()));
  for (Index round = 0; round < kRounds; ++round) {
    Index best = 0;
    Eigen::ArrayXd::NullaryExpr(kinds, loss_with).eval().minCoeff(&best);
    weights[best] += 1;
  }
  const double least = std::min(kLeastWeight * vec(weights).sum(), vec(weights).maxCoeff());
  std::replace_if(weights.begin(), weights.end(), [&](double weight) { return weight < least; }, 0);
  vec(weights) /= vec(weights).sum();
  return weights;
}

}  // namespace ilsvm
