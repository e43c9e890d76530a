#include "explain/curves.hpp"

#include <array>
#include <cmath>

namespace ilsvm::explain {
namespace {

/// Adds the point unless it is too near the last one to see.
void extend_curve(Curve& curve, CurvePoint point, bool last) {
  constexpr double kLeastStep = 0.005;
  if (last || curve.empty() || std::hypot(point.x - curve.back().x, point.y - curve.back().y) >= kLeastStep)
    curve.push_back(point);
}

struct ForecastBin {
  double count = 0;
  double weight = 0;
  double forecast = 0;
  double outcome = 0;

  void add(const ForecastBin& other) {
    *this = {count + other.count, weight + other.weight, forecast + other.forecast, outcome + other.outcome};
  }
};

}  // namespace

RankingCurves ranking_curves(const Targets& truth, const Matrix<double>& scores, Index output) {
  const bool classes = truth.problem == Problem::multiclass;
  const auto answer = [&](Index row) { return truth.values(row, classes ? 0 : output); };
  const auto positive = [&](Index row) { return answer(row) == static_cast<double>(classes ? output : 1); };
  std::vector<Index> rows = truth.labelled_rows();
  std::erase_if(rows, [&](Index row) { return std::isnan(answer(row)); });
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return scores(row, output); });
  double positives = 0;
  double negatives = 0;
  for (const Index row : rows) (positive(row) ? positives : negatives) += truth.weight(row);
  if (positives == 0 || negatives == 0) return {};

  RankingCurves curves{.roc = {{0, 0}}};
  double right = 0;
  double wrong = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    (positive(rows[i]) ? right : wrong) += truth.weight(rows[i]);
    const bool last = i + 1 == rows.size();
    if (!last && scores(rows[i + 1], output) == scores(rows[i], output)) continue;  // no threshold parts them
    extend_curve(curves.roc, {wrong / negatives, right / positives}, last);
    extend_curve(curves.precision_recall, {right / positives, right / (right + wrong)}, last);
  }
  return curves;
}

Curve calibration_curve(const Targets& truth, const Matrix<double>& probabilities,
                        std::optional<Index> one_class) {
  constexpr double kFewestForecasts = 20;
  std::array<ForecastBin, 10> bins{};
  for (const Index row : truth.labelled_rows()) {
    const double weight = truth.weight(row);
    const auto add = [&](Index output, bool came_true) {
      const double forecast = probabilities(row, output);
      bins[std::min(bins.size() - 1, static_cast<std::size_t>(forecast * bins.size()))].add(
          {1, weight, weight * forecast, came_true ? weight : 0});
    };
    const std::span<const double> given = probabilities.row(row);
    if (truth.problem == Problem::multiclass) {
      const Index output = one_class.value_or(std::ranges::max_element(given) - given.begin());
      add(output, truth.values(row, 0) == static_cast<double>(output));
      continue;
    }
    for (Index label = 0; label < std::ssize(given); ++label) {
      if (!std::isnan(truth.values(row, label))) add(label, truth.values(row, label) > 0);
    }
  }
  // A thin bin would show noise, so it joins a neighbour.
  std::vector<ForecastBin> joined;
  for (const ForecastBin& bin : bins) {
    if (bin.count == 0) continue;
    if (joined.empty() || joined.back().count >= kFewestForecasts) joined.emplace_back();
    joined.back().add(bin);
  }
  if (joined.size() > 1 && joined.back().count < kFewestForecasts) {
    joined[joined.size() - 2].add(joined.back());
    joined.pop_back();
  }
  Curve curve;
  for (const ForecastBin& bin : joined) {
    const double forecast = bin.forecast / bin.weight;
    curve.push_back({forecast, bin.outcome / bin.weight, std::sqrt(forecast * (1 - forecast) / bin.count)});
  }
  return curve;
}

}  // namespace ilsvm::explain
