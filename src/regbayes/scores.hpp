#pragma once

#include <vector>

#include "ilsvm/targets.hpp"

// From a classifier's outputs to the scores that users see.
namespace ilsvm {

/// Regression is fitted to (target - centre) / scale. Empty for other problems.
struct TargetUnits {
  std::vector<double> centre;
  std::vector<double> scale;

  static TargetUnits of(const Targets& targets);
  Targets standardise(Targets targets) const;
};

/// One for each label, target or class, but one in all for two classes.
inline Index output_count(const Targets& targets) {
  if (targets.problem != Problem::multiclass) return targets.values.cols();
  return targets.classes == 2 ? 1 : targets.classes;
}

/// The outputs, laid out as Model::scores: two classes get a column each, and targets their own units.
Matrix<double> spread_scores(Problem problem, Index classes, ConstView outputs,
                             const TargetUnits& units = {});

/// The transpose of that map's linear part: slopes in the outputs, from those in the scores.
Matrix<float> slopes_in_outputs(Problem problem, const Matrix<double>& slopes, const TargetUnits& units);

}  // namespace ilsvm
