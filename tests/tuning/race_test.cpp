#include "tuning/race.hpp"

#include <cmath>

#include "ilsvm/metrics.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "tuning/measure.hpp"

namespace ilsvm {
namespace {

/// On each fold, 100 merits that alternate between `mean` + `swing` and `mean` - `swing`.
Candidate steady(double mean, double swing = 0) {
  return {{}, [=](Index) {
            Trial trial;
            for (int i = 0; i < 100; ++i) trial.merits.push_back(mean + (i % 2 == 0 ? swing : -swing));
            return trial;
          }};
}

TEST_CASE("A later candidate wins only by more than the noise") {
  // The standard error of the difference is 1 / sqrt(400).
  const auto [gain, winner] = GENERATE(table<double, Index>({{0.02, 0}, {0.03, 1}}));
  Race race(4);
  race.run({steady(0), steady(gain, 1)});
  CHECK(race.entries()[1].lead_over(race.entries()[0]) == Approx(20 * gain));
  CHECK(race.leader() == 1);
  CHECK(race.winner() == winner);
}

TEST_CASE("A candidate that is clearly behind drops out, unless the race is exhaustive") {
  const bool exhaustive = GENERATE(false, true);
  Race race(5, exhaustive);
  race.run({steady(0, 1), steady(0.5)});
  race.run({steady(0.45, 1), steady(0.1, 1)});
  std::vector<std::size_t> folds;
  for (const Entry& entry : race.entries()) folds.push_back(entry.trials.size());
  CHECK(folds == (exhaustive ? std::vector<std::size_t>{5, 5, 5, 5} : std::vector<std::size_t>{2, 5, 5, 2}));
  CHECK(race.winner() == 1);
}

TEST_CASE("Without folds, the first candidate wins untried") {
  Race race(0);
  race.run({{{}, nullptr}, {{}, nullptr}});
  CHECK(race.winner() == 0);
}

double measure(const Targets& truth, const Matrix<float>& scores) {
  return Entry{{}, {{row_merits(truth, scores)}}}.merit();
}

TEST_CASE("The measure of labels and targets agrees with the metrics, under weights and gaps") {
  Targets labels = test::signs(60, 3).targets;
  Random random(0, "weights");
  for (Index row = 0; row < 60; ++row) labels.weights.push_back(static_cast<float>(0.5 + random.uniform()));
  labels.values(4, 1) = labels.values(9, 0) = NAN;
  const Matrix<float> scores = test::normal_matrix(60, 3, 1);
  Matrix<double> answers(scores.view());
  for (double& answer : answers.flat()) answer = answer > 0 ? 1 : 0;
  const Metrics metrics = evaluate(labels, answers);
  CHECK(measure(labels, scores) == Approx((*metrics.find("f1_micro") + *metrics.find("accuracy")) / 2));

  const Targets targets{Problem::regression, Matrix<double>(test::normal_matrix(60, 1, 2).view()), 0,
                        labels.weights};
  const Matrix<float> predictions = test::normal_matrix(60, 1, 3);
  CHECK(measure(targets, predictions) ==
        Approx(1 - std::pow(*evaluate(targets, Matrix<double>(predictions.view())).find("rmse"), 2)));
}

TEST_CASE(
    "The measure of classes is near the accuracy, whatever the scores' scale, and chance for equal scores") {
  const Targets truth = test::blobs(900, 2, 3, 1).targets;
  Matrix<float> scores = test::normal_matrix(900, 3, 1);
  double accuracy = 0;
  for (Index row = 0; row < 900; ++row) {
    const float own = scores(row, row % 3) += 1;
    accuracy += own == std::ranges::max(scores.row(row)) ? 1.0 / 900 : 0;
  }
  const double found = measure(truth, scores);
  CHECK(found == Approx(accuracy).margin(0.02));
  for (float& score : scores.flat()) score *= 1e-4F;
  CHECK(measure(truth, scores) == Approx(found));
  CHECK(measure(truth, Matrix<float>(900, 3)) == Approx(1.0 / 3));
}

}  // namespace
}  // namespace ilsvm
