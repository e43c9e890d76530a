#pragma once

#include "explain/probe.hpp"
#include "explain/variables.hpp"

namespace ilsvm::explain {

/// Partial dependence: the mean response of some rows, as they are all given each value of a variable.
struct Dependence {
  /// Among Variable::values: quantiles in order, or the commonest levels. NaN comes last if gaps are common.
  std::vector<float> values;
  std::vector<double> shares;  ///< of the rows that have each level, or a gap; otherwise NaN
  Matrix<double> means;        ///< values by responses
};

/// `variable` was read from the sample's rows. About `budget` altered rows are scored.
Dependence partial_dependence(const Model& model, const Sample& sample, const Variable& variable,
                              Index budget);

}  // namespace ilsvm::explain
