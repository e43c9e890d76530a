#include <cmath>

#include "evaluation/calibration.hpp"
#include "evaluation/thresholds.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/metrics.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

/// Scores that are a distorted form of the logits from which the answers were drawn.
struct Sample {
  Targets truth;
  Matrix<double> scores;
  Matrix<double> probabilities;
};

Sample draw_sample(Problem problem, Index rows, Index columns, Index seed) {
  const bool has_classes = problem == Problem::multiclass;
  Sample sample{{problem, {rows, has_classes ? 1 : columns}, has_classes ? columns : 0},
                {rows, columns},
                {rows, columns}};
  Random random(seed, "sample");
  for (Index n = 0; n < rows; ++n) {
    double total = 0;
    for (Index c = 0; c < columns; ++c) {
      const double logit = 2 * random.normal() - static_cast<double>(c);
      const double odds = std::exp(logit);
      sample.scores(n, c) = (logit - 0.7 * static_cast<double>(c)) / 5;
      sample.probabilities(n, c) = has_classes ? odds : odds / (1 + odds);
      total += odds;
      if (has_classes && random.uniform() < odds / total) sample.truth.values(n, 0) = static_cast<double>(c);
      if (!has_classes) sample.truth.values(n, c) = random.uniform() < sample.probabilities(n, c) ? 1 : 0;
    }
    for (double& value : sample.probabilities.row(n)) value /= has_classes ? total : 1;
  }
  return sample;
}

double quality(const Sample& sample, const std::vector<double>& offsets, Thresholds goal) {
  Matrix<double> answers = sample.truth.values;
  std::vector<double> shifted(offsets.size());
  for (Index n = 0; n < answers.rows(); ++n) {
    std::ranges::transform(sample.scores.row(n), offsets, shifted.begin(), std::plus());
    if (sample.truth.problem == Problem::multiclass) {
      answers(n, 0) = static_cast<double>(std::ranges::max_element(shifted) - shifted.begin());
    } else {
      std::ranges::transform(shifted, answers.row(n).begin(), [](double score) { return score > 0 ? 1 : 0; });
    }
  }
  return *evaluate(sample.truth, answers).find(goal == Thresholds::f1_micro ? "f1_micro" : "f1_macro");
}

TEST_CASE("no offset on a grid beats the tuned ones") {
  const auto [problem, columns, goal] =
      GENERATE(table<Problem, Index, Thresholds>({{Problem::multilabel, 3, Thresholds::f1_micro},
                                                  {Problem::multilabel, 3, Thresholds::f1_macro},
                                                  {Problem::multiclass, 2, Thresholds::f1_micro},
                                                  {Problem::multiclass, 2, Thresholds::f1_macro},
                                                  {Problem::multiclass, 4, Thresholds::f1_macro}}));
  Sample sample = draw_sample(problem, 200, columns, 1);
  for (Index n = 0; n < 200; ++n) sample.truth.weights.push_back(static_cast<float>(n % 3));
  if (problem == Problem::multilabel) {
    for (double& score : sample.scores.flat()) score = std::round(20 * score) / 20;  // ties
  }
  const std::vector<double> tuned = tune_offsets(sample.truth, sample.scores, goal);
  const double best = quality(sample, tuned, goal);
  CHECK(best > quality(sample, std::vector<double>(columns), goal));
  for (double offset = -2.001; offset < 2; offset += 0.05) {
    std::vector<double> other = tuned;
    other.back() = offset;
    if (problem == Problem::multilabel && goal == Thresholds::f1_micro) std::ranges::fill(other, offset);
    CHECK(quality(sample, other, goal) <= best + 1e-12);
  }
}

TEST_CASE("offsets stay 0 where nothing is gained, and rows without scores are left out") {
  Targets truth{Problem::multilabel, {3, 2}};
  truth.values(0, 0) = truth.values(2, 1) = 1;
  Matrix<double> scores(3, 2, -1);
  scores(0, 0) = 5;
  scores(2, 1) = std::nan("");
  CHECK(tune_offsets(truth, scores, Thresholds::f1_macro) == std::vector<double>{0, 0});
}

TEST_CASE("calibration recovers the probabilities behind distorted scores") {
  const Problem problem = GENERATE(Problem::multiclass, Problem::multilabel);
  const Index columns = GENERATE(2, 4);
  const Sample held_out = draw_sample(problem, 6000, columns, 2);
  const Sample test = draw_sample(problem, 1000, columns, 3);
  const Calibration calibration = Calibration::fit(held_out.truth, held_out.scores);
  const Matrix<double> probabilities = calibration.apply(test.scores);
  double error = 0;
  for (Index j = 0; j < probabilities.size(); ++j)
    error += std::abs(probabilities.data()[j] - test.probabilities.data()[j]);
  CHECK(error / static_cast<double>(probabilities.size()) < 0.015);
  CHECK(Calibration::load(calibration.state(), problem, columns).apply(test.scores) == probabilities);
  CHECK_THROWS_AS(Calibration::load(calibration.state(), problem, columns + 1), InputError);
}

TEST_CASE("few separable rows give no certainty, and useless scores give the base rate") {
  Targets truth{Problem::multilabel, {10, 3}};
  Matrix<double> scores(10, 3);
  for (Index n = 0; n < 10; ++n) {
    truth.values(n, 0) = truth.values(n, 1) = n < 5 ? 1 : 0;
    scores(n, 0) = n < 5 ? 1 : -1;
    scores(n, 2) = -1;
  }
  const Matrix<double> probabilities = Calibration::fit(truth, scores).apply(scores);
  CHECK(probabilities(0, 0) == Approx(0.9).margin(0.099));
  CHECK(probabilities(0, 1) == Approx(0.5));
  CHECK(probabilities(0, 2) < 0.1);
}

}  // namespace
}  // namespace ilsvm
