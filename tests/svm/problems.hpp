#pragma once

#include <cmath>
#include <numeric>

#include "numeric/random.hpp"
#include "svm/solver.hpp"

// Small noisy linear problems for the solver's tests.
namespace ilsvm::svm_test {

/// Correlated columns that are not centred, with about half of the values zero.
inline Matrix<float> random_features(Index rows, Index cols, Index seed) {
  Random random(seed, "features");
  Matrix<float> features(rows, cols);
  for (Index n = 0; n < rows; ++n) {
    const double shared = random.normal();
    for (float& value : features.row(n))
      value = static_cast<float>(std::max(random.normal() + shared / 2, 0.0));
  }
  return features;
}

/// `outputs` counts the classes, labels or targets.
inline Targets random_targets(ConstView features, Problem problem, Index outputs, Index seed) {
  Random random(seed, "targets");
  Matrix<float> weights(outputs, features.cols);
  random.fill_normal(weights.flat());
  const bool has_classes = problem == Problem::multiclass;
  Targets targets{problem, Matrix<double>(features.rows, has_classes ? 1 : outputs),
                  has_classes ? outputs : 0};
  std::vector<double> scores(outputs);
  for (Index n = 0; n < features.rows; ++n) {
    for (Index o = 0; o < outputs; ++o) {
      scores[o] = random.normal();
      for (Index k = 0; k < features.cols; ++k) scores[o] += weights(o, k) * (features(n, k) - 0.45);
      if (!has_classes) targets.values(n, o) = problem == Problem::regression ? scores[o] / 2 : scores[o] > 0;
    }
    if (has_classes)
      targets.values(n, 0) = static_cast<double>(std::ranges::max_element(scores) - scores.begin());
  }
  return targets;
}

inline SparseMatrix sparse_copy(ConstView dense) {
  SparseMatrix sparse{.cols = dense.cols};
  for (Index n = 0; n < dense.rows; ++n) {
    for (Index k = 0; k < dense.cols; ++k) {
      if (dense(n, k) == 0) continue;
      sparse.columns.push_back(static_cast<std::int32_t>(k));
      sparse.values.push_back(dense(n, k));
    }
    sparse.offsets.push_back(std::ssize(sparse.values));
  }
  return sparse;
}

/// The objective of a classifier without tasks, computed directly.
inline double objective(const Classifier& classifier, ConstView features, const Margin& margin, double C) {
  double sum = 0;
  for (const float weight : classifier.weights.flat()) sum += weight * weight / 2;
  for (const float bias : classifier.bias) sum += bias * bias / 2;
  std::vector<float> scores(classifier.outputs);
  for (Index n = 0; n < features.rows; ++n) {
    for (Index o = 0; o < classifier.outputs; ++o) {
      const auto row = features.row(n);
      scores[o] =
          std::inner_product(row.begin(), row.end(), classifier.weights.row(o).begin(), classifier.bias[o]);
    }
    sum += C * margin.value(n, scores);
  }
  return sum;
}

inline const SvmStop kTight{.gap = 1e-5, .passes = 20000};

}  // namespace ilsvm::svm_test
