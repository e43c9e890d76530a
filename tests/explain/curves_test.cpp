#include "explain/curves.hpp"

#include "ilsvm/metrics.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {

TEST_CASE("the areas under the curves are the metrics, with weights, ties and missing answers") {
  Random random(0, "curves");
  Targets truth{Problem::multilabel, Matrix<double>(3000, 1)};
  Matrix<double> scores(3000, 1);
  for (Index i = 0; i < 3000; ++i) {
    scores(i, 0) = std::round(2 * random.normal());
    truth.values(i, 0) = i % 10 == 0 ? NAN : scores(i, 0) + 3 * random.normal() > 2;
    truth.weights.push_back(scores(i, 0) > 1 ? 3.0F : 1.0F);
  }
  Metrics metrics = evaluate(truth, Matrix<double>(3000, 1));
  add_ranking_metrics(truth, scores, metrics);
  const auto [roc, precision] = explain::ranking_curves(truth, scores, 0);
  double area = 0;
  for (std::size_t i = 1; i < roc.size(); ++i)
    area += (roc[i].x - roc[i - 1].x) * (roc[i].y + roc[i - 1].y) / 2;
  CHECK(area == Approx(*metrics.find("roc_auc")).margin(1e-3));
  area = 0;
  for (std::size_t i = 0; i < precision.size(); ++i)
    area += (precision[i].x - (i > 0 ? precision[i - 1].x : 0)) * precision[i].y;
  CHECK(area == Approx(*metrics.find("average_precision")).margin(1e-3));
}

TEST_CASE("the calibration curve shows how often forecasts come true") {
  Random random(0, "forecasts");
  Targets truth{Problem::multiclass, Matrix<double>(20000, 1), 2};
  Matrix<double> probabilities(20000, 2);
  for (Index i = 0; i < 20000; ++i) {
    const double forecast = i == 0 ? 1 : 0.8 * random.uniform();
    probabilities(i, 0) = 1 - (probabilities(i, 1) = forecast);
    truth.values(i, 0) = random.uniform() < forecast * forecast;
  }
  const explain::Curve curve = explain::calibration_curve(truth, probabilities, 1);
  CHECK(curve.size() == 8);  // the lone forecast of 1 has no point of its own
  for (const explain::CurvePoint& point : curve) CHECK(point.y == Approx(point.x * point.x).margin(0.03));
}

}  // namespace ilsvm::test
