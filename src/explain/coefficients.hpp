#pragma once

#include "explain/probe.hpp"

namespace ilsvm::explain {

/// Model::weights with a row for each score, as the mean over any tasks. Two classes have one: the second's.
Matrix<double> score_weights(const Model& model);

/// What one preprocessed input adds to each score of a linear model, in the units of the scores.
struct Coefficient {
  std::string name;
  std::vector<double> per_deviation;  ///< of the input, in the sample
  std::vector<double> per_unit = {};  ///< of the user's column; empty where the input is not linear in one
  double size = 0;                    ///< the length of per_deviation, with all targets in like units
};

/// Of model.type svm: up to `count`, those that move the scores most first.
std::vector<Coefficient> linear_coefficients(const Model& model, const Sample& sample, Index count);

}  // namespace ilsvm::explain
