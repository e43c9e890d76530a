#include "explain/dependence.hpp"

#include <cmath>

#include "numeric/random.hpp"

namespace ilsvm::explain {
namespace {

constexpr Index kMostQuantiles = 16;
constexpr Index kMostLevels = 12;
constexpr double kLeastGapShare = 0.01;

/// A value, and rows from which to take it.
struct Stop {
  float value = 0;
  std::vector<Index> donors = {};
  bool counted = true;  ///< the donors are all the rows that have the value
};

std::vector<Stop> level_stops(const Variable& variable, std::span<const Index> sorted) {
  std::vector<Stop> stops;
  for (const Index row : sorted) {
    if (stops.empty() || stops.back().value != variable.values[row]) stops.push_back({variable.values[row]});
    stops.back().donors.push_back(row);
  }
  if (!variable.cyclic && stops.size() > 2)
    std::ranges::stable_sort(stops, std::greater(), [](const Stop& stop) { return stop.donors.size(); });
  stops.resize(std::min(std::ssize(stops), kMostLevels));
  return stops;
}

std::vector<Stop> quantile_stops(const Variable& variable, std::span<const Index> sorted) {
  // No value may take more than one quantile's rows, or a column of mostly zeros would show nothing else.
  std::vector<Index> rows;
  for (Index most = std::ssize(sorted), before = 0; std::ssize(rows) != before || rows.empty();) {
    before = std::ssize(rows);
    rows.clear();
    for (Index i = 0; i < std::ssize(sorted); ++i) {
      if (i < most || variable.values[sorted[i - most]] != variable.values[sorted[i]])
        rows.push_back(sorted[i]);
    }
    most = std::ssize(rows) / kMostQuantiles + 1;
  }
  std::vector<Stop> stops;
  const Index count = std::min(std::ssize(rows), kMostQuantiles);
  for (Index q = 0; q < count; ++q) {
    const Index middle = rows[(2 * q + 1) * std::ssize(rows) / (2 * count)];
    if (!stops.empty() && stops.back().value == variable.values[middle]) continue;
    stops.push_back({variable.values[middle], {middle}, false});
  }
  return stops;
}

std::vector<Stop> stops_of(const Variable& variable) {
  const std::vector<Index> sorted = variable.sorted_rows();
  if (sorted.empty()) return {};
  std::vector<Stop> stops = variable.kind == Variable::Kind::levels ? level_stops(variable, sorted)
                                                                    : quantile_stops(variable, sorted);
  Stop gap{std::nanf("")};
  for (Index row = 0; row < std::ssize(variable.values); ++row) {
    if (std::isnan(variable.values[row])) gap.donors.push_back(row);
  }
  if (static_cast<double>(gap.donors.size()) >= kLeastGapShare * static_cast<double>(variable.values.size()))
    stops.push_back(std::move(gap));
  return stops;
}

}  // namespace

Dependence partial_dependence(const Model& model, const Sample& sample, const Variable& variable,
                              Index budget) {
  const std::vector<Stop> stops = stops_of(variable);
  Dependence found;
  if (stops.empty()) return found;
  Random random(model.options().seed, "dependence");
  const std::vector<Index> rows = random.sample(sample.size(), std::max<Index>(budget / kMostQuantiles, 16));
  std::vector<Graft> grafts;
  for (const Stop& stop : stops) {
    found.values.push_back(stop.value);
    found.shares.push_back(stop.counted
                               ? static_cast<double>(stop.donors.size()) / static_cast<double>(sample.size())
                               : std::nan(""));
    for (const Index row : rows) {
      grafts.push_back({row, stop.donors[random.below(std::ssize(stop.donors))], {&variable.column, 1}});
      // Each part of a date moves alone, or a trend would pass for a season. A gap takes them all.
      if (!std::isnan(stop.value)) grafts.back().only = variable.inputs;
    }
  }
  std::vector<std::vector<double>> each(grafts.size());
  respond(model, sample, grafts, [&](Index i, std::span<const double> response) {
    each[i].assign(response.begin(), response.end());
  });
  found.means = Matrix<double>(std::ssize(stops), std::ssize(each.front()));
  for (Index i = 0; i < std::ssize(each); ++i) {
    for (Index j = 0; j < found.means.cols(); ++j)
      found.means(i / std::ssize(rows), j) += each[i][j] / static_cast<double>(rows.size());
  }
  return found;
}

}  // namespace ilsvm::explain
