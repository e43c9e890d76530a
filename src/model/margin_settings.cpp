#include "model/margin_settings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/answers.hpp"

namespace ilsvm {
namespace {

Index position_of(const std::string& name, const std::vector<std::string>& names, std::string_view key) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  const Index shown = std::min<Index>(std::ssize(names), 12);
  throw InputError(fmt::format("{} names '{}', which is none of: {}{}", key, name,
                               fmt::join(names.begin(), names.begin() + shown, ", "),
                               shown < std::ssize(names) ? ", ..." : ""));
}

/// Weights that give every class present in a column the same total, and leave the overall total as it was.
std::vector<double> balancing_weights(const Targets& targets, Index column, Index classes) {
  std::vector<double> totals(classes);
  double all = 0;
  for (Index row = 0; row < targets.rows(); ++row) {
    const double answer = targets.values(row, column);
    if (std::isnan(answer)) continue;
    totals[static_cast<Index>(answer)] += targets.weight(row);
    all += targets.weight(row);
  }
  const auto present = static_cast<double>(classes - std::ranges::count(totals, 0.0));
  for (double& total : totals) total = total > 0 ? all / (present * total) : 1;
  return totals;
}

void balance(const Targets& targets, MarginSettings& settings) {
  if (targets.problem == Problem::multiclass) {
    settings.class_weights = balancing_weights(targets, 0, targets.classes);
    return;
  }
  for (Index label = 0; label < targets.values.cols(); ++label) {
    const std::vector<double> weights = balancing_weights(targets, label, 2);
    settings.negative_weights.push_back(weights[0]);
    settings.class_weights.push_back(weights[1]);
  }
}

Matrix<double> cost_table(const CostMatrix& costs, const std::vector<std::string>& classes) {
  Matrix<double> table(std::ssize(classes), std::ssize(classes), 1);
  for (Index c = 0; c < table.rows(); ++c) table(c, c) = 0;
  for (const auto& [truth, answers] : costs) {
    for (const auto& [answer, cost] : answers) {
      if (truth == answer && cost != 0) {
        throw InputError(fmt::format("model.costs: the right answer for '{}' must cost 0", truth));
      }
      table(position_of(truth, classes, "model.costs"), position_of(answer, classes, "model.costs")) = cost;
    }
  }
  return table;
}

}  // namespace

Margin margin_of(const Dataset& data, const ModelOptions& options) {
  MarginSettings settings{.loss = options.loss.value(),
                          .epsilon = options.epsilon.value_or(0),
                          .multiclass = options.multiclass.value_or(Multiclass::weston_watkins)};
  const auto& names = data.targets.problem == Problem::multiclass ? data.schema.classes : data.schema.targets;
  if (options.class_weights.balanced) balance(data.targets, settings);
  for (const auto& [name, weight] : options.class_weights.given) {
    settings.class_weights.resize(names.size(), 1);
    settings.class_weights[position_of(name, names, "model.class_weights")] = weight;
  }
  if (!options.costs.empty()) settings.costs = cost_table(options.costs, names);
  return {TargetUnits::of(data.targets).standardise(data.targets), std::move(settings)};
}

}  // namespace ilsvm
