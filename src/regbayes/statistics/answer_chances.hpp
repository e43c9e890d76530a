#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Whether each class or label is a row's answer: 0 or 1 at temperature 0, and otherwise a softmax.
inline void answer_chances(Problem problem, std::span<const double> scores, double temperature,
                           std::span<double> out) {
  if (problem == Problem::multilabel) {
    // A label is a choice between the scores s and -s, as two classes are.
    std::ranges::transform(scores, out.begin(), [=](double score) {
      return temperature > 0 ? 1 / (1 + std::exp(-2 * score / temperature)) : score > 0 ? 1.0 : 0.0;
    });
    return;
  }
  const auto best = std::ranges::max_element(scores);
  double sum = 0;
  for (Index c = 0; c < std::ssize(scores); ++c) {
    out[c] = c == best - scores.begin() ? 1
             : temperature > 0          ? std::exp((scores[c] - *best) / temperature)
                                        : 0;
    sum += out[c];
  }
  for (double& chance : out) chance /= sum;
}

/// Turns slopes in the chances into slopes in the scores.
inline void pull_back_chances(Problem problem, std::span<const double> chances, double temperature,
                              std::span<double> slopes) {
  double mean = 0;
  for (std::size_t c = 0; c < chances.size(); ++c) mean += chances[c] * slopes[c];
  for (std::size_t c = 0; c < chances.size(); ++c) {
    const double lead = problem == Problem::multilabel ? 2 * (1 - chances[c]) * slopes[c] : slopes[c] - mean;
    slopes[c] = chances[c] * lead / temperature;
  }
}

}  // namespace ilsvm
