#include "regbayes/scores.hpp"

#include <cmath>

namespace ilsvm {

TargetUnits TargetUnits::of(const Targets& targets) {
  TargetUnits units;
  if (targets.problem != Problem::regression) return units;
  for (Index j = 0; j < targets.values.cols(); ++j) {
    double weight = 0;
    double mean = 0;
    double squares = 0;
    for (Index row = 0; row < targets.rows(); ++row) {
      const double value = targets.values(row, j);
      if (std::isnan(value) || targets.weight(row) == 0) continue;
      weight += targets.weight(row);
      const double offset = value - mean;
      mean += offset * (targets.weight(row) / weight);
      squares += targets.weight(row) * offset * (value - mean);
    }
    units.centre.push_back(mean);
    units.scale.push_back(squares > 0 ? std::sqrt(squares / weight) : 0);
  }
  return units;
}

Targets TargetUnits::standardise(Targets targets) const {
  for (Index row = 0; row < targets.rows(); ++row) {
    for (Index j = 0; j < std::ssize(centre); ++j) {
      targets.values(row, j) = (targets.values(row, j) - centre[j]) / (scale[j] > 0 ? scale[j] : 1);
    }
  }
  return targets;
}

Matrix<double> spread_scores(Problem problem, Index classes, ConstView outputs, const TargetUnits& units) {
  const bool binary = problem == Problem::multiclass && classes == 2;
  Matrix<double> scores = binary ? Matrix<double>(outputs.rows, 2) : Matrix<double>(outputs);
  for (Index row = 0; row < scores.rows(); ++row) {
    if (binary) scores(row, 0) = -(scores(row, 1) = outputs(row, 0));
    for (Index j = 0; j < std::ssize(units.centre); ++j) {
      scores(row, j) = units.centre[j] + units.scale[j] * scores(row, j);
    }
  }
  return scores;
}

Matrix<float> slopes_in_outputs(Problem problem, const Matrix<double>& slopes, const TargetUnits& units) {
  const bool binary = problem == Problem::multiclass && slopes.cols() == 2;
  Matrix<float> outputs(slopes.rows(), binary ? 1 : slopes.cols());
  for (Index row = 0; row < outputs.rows(); ++row) {
    for (Index j = 0; j < outputs.cols(); ++j) {
      const double slope = binary ? slopes(row, 1) - slopes(row, 0) : slopes(row, j);
      outputs(row, j) = static_cast<float>(units.scale.empty() ? slope : slope * units.scale[j]);
    }
  }
  return outputs;
}

}  // namespace ilsvm
