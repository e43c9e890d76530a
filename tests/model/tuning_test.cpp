// What the trials must get right on small data.
#include <cmath>

#include "ilsvm/metrics.hpp"
#include "model/learners.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

/// The target is a fixed sum of the inputs with unit variance, or the class of whether that sum passes `bar`.
Dataset linear_rule(Index rows, Index inputs, std::optional<double> bar, Index seed) {
  Matrix<float> x = test::normal_matrix(rows, inputs, seed);
  Targets targets{bar ? Problem::multiclass : Problem::regression, Matrix<double>(rows, 1), bar ? 2 : 0};
  for (Index n = 0; n < rows; ++n) {
    double sum = 0;
    for (const float value : x.row(n)) sum += value / std::sqrt(static_cast<double>(inputs));
    targets.values(n, 0) = bar ? static_cast<double>(sum > *bar) : sum;
  }
  return {{}, Rows(std::move(x)), std::move(targets)};
}

}  // namespace

TEST_CASE("A rare class that can be learned gets no constant answer") {
  const Options options = GENERATE(from_range(test::every_learner()));
  const Index seed = GENERATE(1, 2, 3);
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field), seed);
  const Dataset unseen = linear_rule(2000, 8, 1.6, 0);
  const Model model = fit(linear_rule(300, 8, 1.6, seed), options).model;
  const Matrix<double> scores = model.scores(unseen.rows);
  Metrics metrics = evaluate(unseen.targets, model.decide(scores));
  add_ranking_metrics(unseen.targets, scores, metrics);
  CHECK(metrics.find("roc_auc").value() > 0.95);
}

TEST_CASE("Errors that come from having few rows do not widen the tube") {
  const Dataset unseen = linear_rule(500, 40, {}, 0);
  const Model model = fit(linear_rule(50, 40, {}, GENERATE(1, 2)),
                          {.model = {.type = ModelType::svm, .loss = "epsilon-insensitive"}})
                          .model;
  CHECK(model.options().model.epsilon.value() <= 0.1);
  CHECK(evaluate(unseen.targets, model.predict(unseen.rows)).find("explained_variance").value() > 0.8);
}

}  // namespace ilsvm
