#pragma once

#include <numeric>

#include "ilsvm/config.hpp"
#include "ilsvm/model.hpp"
#include "support/problems.hpp"

namespace ilsvm::test {

/// The options with these constraints, which are written as in YAML.
inline Options constrained(const Options& options, const std::string& constraints) {
  Config config{.options = options};
  config.set("constraints", parse_setting("constraints=" + constraints).value);
  return config.options;
}

/// Adds the side column `side`: 1 where the first input is positive, and else 0.
inline Dataset with_sides(Dataset data) {
  SideColumn side{"side"};
  for (Index row = 0; row < data.rows.rows(); ++row)
    side.values.push_back(data.rows.row(row).values[0] > 0 ? 1 : 0);
  data.targets.side.push_back(std::move(side));
  return data;
}

/// The mean of a column over the rows of one side.
inline double side_mean(const Dataset& data, const Matrix<double>& values, Index column, double side) {
  double sum = 0;
  double count = 0;
  for (Index row = 0; row < values.rows(); ++row) {
    if (data.targets.side.front().values[row] != side) continue;
    sum += values(row, column);
    ++count;
  }
  return sum / count;
}

inline double mean_features(const Model& model, const Rows& rows) {
  const Matrix<float> psi = model.transform(rows);
  return std::reduce(psi.flat().begin(), psi.flat().end(), 0.0) / static_cast<double>(psi.rows());
}

}  // namespace ilsvm::test
