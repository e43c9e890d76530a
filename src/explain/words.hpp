#pragma once

#include "explain/variables.hpp"

namespace ilsvm::explain {

/// A short description of the rows in which a feature stands out.
struct Words {
  std::string text;  ///< such as "age over 40 and status is married"; empty if nothing sets any rows apart
  bool high = true;  ///< whether the feature is higher in those rows than in the others
  double fit = 0;    ///< the share of the feature's variance that the words explain
  double share = 0;  ///< of the rows that they describe
  /// The few conditions that each go best with high values on their own, the best first.
  std::vector<std::string> alone = {};
};

/// Fits a conjunction of at most three conditions, with round thresholds, to each column of `features`.
/// The variables were read from the same rows.
std::vector<Words> describe_features(std::span<const Variable> variables, ConstView features);

}  // namespace ilsvm::explain
