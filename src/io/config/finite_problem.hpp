#pragma once

#include <string>
#include <vector>

#include "ilsvm/finite_posterior.hpp"
#include "ilsvm/value.hpp"

namespace ilsvm {

struct NamedProblem {
  FiniteProblem problem;
  std::vector<std::string> models;  ///< empty when the models have no names

  /// A model without a name goes by its number, from 1.
  std::string name(Index model) const { return models.empty() ? std::to_string(model + 1) : models[model]; }
};

/// Reads a problem in the form that docs/regbayes.md gives, with the files that it names.
NamedProblem read_finite_problem(const Value& document);

}  // namespace ilsvm
