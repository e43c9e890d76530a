#include "ilsvm/metrics.hpp"

#include <cmath>

#include "ilsvm/error.hpp"
#include "support/catch.hpp"

// Expected values with many digits are scikit-learn's, with zero_division=0.
namespace ilsvm {
namespace {

const double kMissing = std::nan("");

Matrix<double> table_of(Index cols, const std::vector<double>& values) {
  return Matrix<double>(MatrixView<const double>{values.data(), std::ssize(values) / cols, cols, cols});
}

TEST_CASE("class metrics cover the classes that occur, and an unseen class is always wrong") {
  const Targets truth{
      Problem::multiclass, table_of(1, {0, 0, 1, 1, 2, 2, 4, 0, kMissing}), 4, {1, 2, 1, 0.5, 1, 1, 3, 1, 9}};
  const Metrics metrics = evaluate(truth, table_of(1, {0, 1, 1, 1, 0, 2, 2, 0, 3}));
  CHECK(*metrics.find("accuracy") == Approx(0.42857142857142855));
  CHECK(*metrics.find("f1_micro") == Approx(0.42857142857142855));
  CHECK(*metrics.find("f1_macro") == Approx(0.37619047619047613));
  REQUIRE(metrics.by_output.size() == 4);
  CHECK(metrics.by_output[3].index == 4);
  const std::vector<double> third{2, 0.25, 0.5, 1.0 / 3, 6.5 / 10.5};
  for (std::size_t i = 0; i < third.size(); ++i)
    CHECK(metrics.by_output[2].metrics[i].value == Approx(third[i]));
  CHECK(metrics.confusion(4, 2) == 3);
  CHECK(metrics.confusion(0, 1) == 2);
}

TEST_CASE("label metrics count a label that is never on as an F1 of 0, and leave out missing answers") {
  const Targets truth{.problem = Problem::multilabel,
                      .values = table_of(4, {1, 0, 0, kMissing, 1, 1, 0, kMissing, 0, 1, 0, kMissing,
                                             0, 0, 0, kMissing, 1, 0, 0, kMissing}),
                      .weights = {1, 2, 1, 0.5, 3}};
  const Metrics metrics =
      evaluate(truth, table_of(4, {1, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1}));
  CHECK(*metrics.find("f1_micro") == Approx(0.631578947368421));
  CHECK(*metrics.find("f1_macro") == Approx(0.4090909090909091));
  CHECK(*metrics.find("hamming_loss") == Approx(0.3111111111111111));
  CHECK(*metrics.find("accuracy") == Approx(1 - 0.3111111111111111));
  CHECK(*metrics.find("subset_accuracy") == Approx(0.2));
}

TEST_CASE("regression metrics are means over the targets") {
  const Targets truth{.problem = Problem::regression,
                      .values = table_of(2, {1, 10, 2, 30, 4, 20, 7, 60, 6, 10}),
                      .weights = {1, 2, 1, 0.5, 3}};
  const Metrics metrics = evaluate(truth, table_of(2, {2, 12, 2, 25, 5, 28, 5, 50, 7, 10}));
  CHECK(*metrics.find("explained_variance") == Approx(0.8354183266932271));
  CHECK(*metrics.find("rmse") == Approx(2.8494778047794944));
}

TEST_CASE("answering each task's mean explains nothing within tasks") {
  const Targets truth{.problem = Problem::regression,
                      .values = table_of(1, {0, 2, 10, 12}),
                      .task = {0, 0, kUnseenTask, kUnseenTask},
                      .tasks = 2};
  const Metrics metrics = evaluate(truth, table_of(1, {1, 1, 11, 11}));
  CHECK(*metrics.find("explained_variance") == Approx(1 - 4.0 / 104));
  CHECK(*metrics.find("explained_variance_within_tasks") == 0);
  REQUIRE(metrics.by_task.size() == 2);
  CHECK(metrics.by_task[0].index == kUnseenTask);
  CHECK(metrics.by_task[0].metrics[0].value == 2);
  CHECK(metric_names(Problem::regression, true).size() == metrics.overall.size());
}

TEST_CASE("no metric is NaN") {
  const Targets constant{Problem::regression, table_of(1, {0.1, 0.1, 0.1})};
  CHECK(*evaluate(constant, constant.values).find("explained_variance") == 1);
  CHECK(*evaluate(constant, table_of(1, {0.1, 0.1, 0.2})).find("explained_variance") == 0);
  CHECK(evaluate({Problem::regression, table_of(1, {kMissing})}, table_of(1, {1})).overall.empty());
  CHECK_THROWS_AS(evaluate(constant, table_of(1, {0, kMissing, 0})), InputError);
}

TEST_CASE("probabilities are judged by their confidence and their log loss") {
  const Targets classes{Problem::multiclass, table_of(1, {0, 1, 1, 0}), 2};
  const Targets label{Problem::multilabel, classes.values};
  for (const auto& metrics :
       {evaluate_probabilities(classes, table_of(2, {0.9, 0.1, 0.9, 0.1, 0.3, 0.7, 0.5, 0.5})),
        evaluate_probabilities(label, table_of(1, {0.1, 0.1, 0.7, 0.5}))}) {
    CHECK(metrics[0].value == Approx((0.8 + 0.3 + 0.5) / 4));
    CHECK(metrics[1].value == Approx(0.8644419332876374));
    CHECK(lower_is_better(metrics[0].name));
  }
  CHECK_FALSE(lower_is_better("accuracy"));
}

}  // namespace
}  // namespace ilsvm
