#pragma once

#include "explain/probe.hpp"

namespace ilsvm::explain {

/// For each of Columns, and then for the task if rows have one.
struct Importances {
  /// How far the response moves, on average, when a row takes that column from another row. Several responses
  /// add up, with classes counting half and several targets in their own deviations.
  std::vector<double> change;
  /// Its standard error. NaN where there were too many columns to measure this one alone.
  std::vector<double> error;

  /// `change`, scaled to add up to 1 unless all is 0.
  std::vector<double> shares() const;
  /// Up to `count` columns that move the response, the most important first.
  std::vector<Index> leading(Index count) const;
};

/// Needs no targets. A column that is constant in the sample gets 0.
Importances column_importances(const Model& model, const Sample& sample);

/// The unit of each response in which several can be added up or compared.
std::vector<double> response_units(Problem problem, const Matrix<double>& responses);

}  // namespace ilsvm::explain
