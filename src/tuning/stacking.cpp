#include "tuning/stacking.hpp"

#include "numeric/eigen.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

Judges choose_judges(const Margin& margin, std::span<const Index> rows, Index most, Index seed) {
  const Targets& all = margin.targets();
  std::vector<std::vector<Index>> by_class(std::max<Index>(all.classes, 1));
  for (const Index row : rows) by_class[all.classes > 0 ? margin.truth(row) : 0].push_back(row);
  Random random(seed, "judges");
  std::vector<Index> chosen;
  std::vector<float> weights;
  for (const std::vector<Index>& own : by_class) {
    const Index wanted =
        std::max(most * std::ssize(own) / std::ssize(rows), 1 + most / (4 * std::ssize(by_class)));
    const std::vector<Index> sample = random.sample(std::ssize(own), wanted);
    for (const Index i : sample) {
      chosen.push_back(own[i]);
      weights.push_back(all.weight(own[i]) *
                        (static_cast<float>(own.size()) / static_cast<float>(sample.size())));
    }
  }
  Targets targets = all.select(chosen);
  targets.weights = to_vector<float>(vec(weights).cast<double>() / vec(weights).cast<double>().mean());
  return {std::move(chosen), {std::move(targets), margin.settings()}};
}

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

// The mode of a posterior that takes the loss for a variance: rows / 2 log loss - kPrior sum_k log w_k.
std::vector<double> stacking_weights(const Margin& margin, std::span<const Matrix<float>> scores) {
  constexpr double kPrior = 3;
  constexpr double kLeastWeight = 0.15;  // less is not worth a member's time
  const Index kinds = std::ssize(scores);
  std::vector<Index> known;
  for (Index row = 0; kinds > 1 && row < margin.rows(); ++row) {
    if (std::ranges::all_of(scores, [&](const Matrix<float>& one) { return std::isfinite(one(row, 0)); }))
      known.push_back(row);
  }
  std::vector<double> weights(kinds, 1 / static_cast<double>(kinds));
  if (known.empty()) return weights;
  const Judges judges = choose_judges(margin, known, 5000, 0);
  const Margin& judge = judges.margin;
  std::vector<Matrix<float>> own;
  for (const Matrix<float>& all : scores) own.push_back(select_rows(all, judges.rows));

  const auto energy = [&](const std::vector<double>& trial) {
    const Eigen::ArrayXd shares = vec(trial) / vec(trial).sum();
    Matrix<float> mean(judge.rows(), judge.outputs());
    for (Index k = 0; k < kinds; ++k) mat(mean) += static_cast<float>(shares[k]) * mat(own[k]);
    return static_cast<double>(judge.rows()) / 2 * std::log(tempered_loss(judge, mean) + 1e-12) -
           kPrior * shares.log().sum();
  };
  double lowest = energy(weights);
  for (const double factor : {3.0, 3.0, 3.0, 1.5}) {
    for (Index k = 0; k < kinds; ++k) {
      for (const double step : {1 / factor, factor}) {
        std::vector<double> trial = weights;
        trial[k] *= step;
        if (const double reached = energy(trial); reached < lowest) {
          std::tie(weights, lowest) = std::pair(trial, reached);
          break;
        }
      }
    }
  }
  const double least = std::min(kLeastWeight * vec(weights).sum(), vec(weights).maxCoeff());
  std::replace_if(weights.begin(), weights.end(), [&](double weight) { return weight < least; }, 0);
  vec(weights) /= vec(weights).sum();
  return weights;
}

}  // namespace ilsvm
