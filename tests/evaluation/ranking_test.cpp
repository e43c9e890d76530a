#include <cmath>

#include "ilsvm/metrics.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm {

TEST_CASE("the metrics of ranking equal their sums over all pairs of rows, with weights and ties") {
  constexpr Index kRows = 60;
  Random random(GENERATE(range(0, 10)), "ranking");
  Targets truth{Problem::multilabel, Matrix<double>(kRows, 2)};  // the second label is never on
  Matrix<double> scores(kRows, 2);
  for (Index i = 0; i < kRows; ++i) {
    truth.values(i, 0) = i == 0 ? std::nan("") : static_cast<double>(random.below(2));
    truth.weights.push_back(static_cast<float>(random.below(4)));
    scores(i, 0) = static_cast<double>(random.below(8));
  }
  double pairs = 0;
  double won = 0;
  double positives = 0;
  double precisions = 0;
  for (Index i = 1; i < kRows; ++i) {
    if (truth.values(i, 0) == 0 || truth.weight(i) == 0) continue;
    double above = 0;
    double right = 0;
    for (Index k = 1; k < kRows; ++k) {
      const double pair = truth.weight(i) * truth.weight(k) * (1 - truth.values(k, 0));
      pairs += pair;
      won += pair * (scores(i, 0) == scores(k, 0) ? 0.5 : scores(i, 0) > scores(k, 0) ? 1 : 0);
      above += scores(k, 0) >= scores(i, 0) ? truth.weight(k) : 0;
      right += scores(k, 0) >= scores(i, 0) ? truth.weight(k) * truth.values(k, 0) : 0;
    }
    positives += truth.weight(i);
    precisions += truth.weight(i) * right / above;
  }
  Metrics metrics = evaluate(truth, Matrix<double>(kRows, 2));
  add_ranking_metrics(truth, scores, metrics);
  CHECK(metrics.find("roc_auc").value_or(-1) == Approx(won / pairs));
  CHECK(metrics.find("average_precision").value_or(-1) == Approx(precisions / positives));
  CHECK(metrics.by_output[0].metrics.size() == metrics.by_output[1].metrics.size() + 2);
}

TEST_CASE("no constant set of labels beats the constant answer on its own training rows") {
  constexpr Index kRows = 50;
  constexpr Index kLabels = 4;
  Random random(GENERATE(range(0, 10)), "constant labels");
  Targets truth{Problem::multilabel, Matrix<double>(kRows, kLabels)};
  for (Index i = 0; i < truth.values.size(); ++i)
    truth.values.data()[i] = random.uniform() < 0.05 + 0.17 * static_cast<double>(i % kLabels) ? 1 : 0;
  const Metrics constant{evaluate_constant(truth, truth, false)};
  for (const char* name : {"f1_micro", "f1_macro", "accuracy", "subset_accuracy"}) {
    double best = 0;
    for (Index set = 0; set < 1 << kLabels; ++set) {
      Matrix<double> answers(kRows, kLabels);
      for (Index i = 0; i < answers.size(); ++i)
        answers.data()[i] = static_cast<double>(set >> (i % kLabels) & 1);
      best = std::max(best, evaluate(truth, answers).find(name).value_or(0));
    }
    CHECK(constant.find(name).value_or(-1) == Approx(best));
  }
}

TEST_CASE("the constant answer comes from the training rows") {
  const Targets training{Problem::regression, Matrix<double>(2, 1, 1.0)};
  const Targets truth{Problem::regression, Matrix<double>(3, 1, 4.0)};
  CHECK(Metrics{evaluate_constant(training, truth, false)}.find("rmse") == 3.0);
}

}  // namespace ilsvm
