#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ilsvm/error.hpp"
#include "ilsvm/loss.hpp"

// RegBayes solved exactly over a finite set of models. See docs/regbayes.md.
namespace ilsvm {

/// A condition on the expectation E_q[t(model)].
struct Constraint {
  enum class Relation { equals, at_least, at_most };

  std::string name;            ///< for messages
  std::vector<double> values;  ///< t, for each model
  Relation relation = Relation::equals;
  double target = 0;
  /// Null for a hard constraint. Otherwise falling short of the target by r costs C loss(r). An equality pays
  /// a margin loss on each side, or a regression loss once.
  std::shared_ptr<const Loss> loss = nullptr;
  double C = 1;
};

/// Minimise KL(q || prior) - E_q[log likelihood] + the soft constraints' costs, over the distributions q on
/// the allowed models that meet the hard constraints.
struct FiniteProblem {
  std::vector<double> log_likelihood;  ///< one for each model; -infinity rules a model out
  std::vector<double> log_prior = {};  ///< up to a constant; empty for uniform
  std::vector<bool> allowed = {};      ///< empty for all
  std::vector<Constraint> constraints = {};
};

struct ConstraintResult {
  /// q is proportional to prior * likelihood * exp(sum of dual * t) on the allowed models.
  double dual = 0;
  double expectation = 0;        ///< E_q[t]
  double bayes_expectation = 0;  ///< under the Bayes posterior
  double cost = 0;               ///< its share of the regulariser
};

struct FinitePosterior {
  std::vector<double> posterior;  ///< q, the post-data distribution
  std::vector<double> bayes;      ///< the Bayes posterior over all models, allowed or not
  std::vector<ConstraintResult> constraints;
  double log_evidence = 0;  ///< log p(data)

  double kl = 0;        ///< KL(q || prior)
  double data_fit = 0;  ///< -E_q[log likelihood]
  double regulariser = 0;
  double gap = 0;  ///< the objective less the dual's value, in magnitude
  /// The most by which a hard constraint is missed, as a share of the largest |t - target|.
  double violation = 0;
  int iterations = 0;
  /// Whether the gap and the violation are under 1e-8. With vast duals the gap may also hold their rounding.
  bool converged = false;

  double objective() const { return kl + data_fit + regulariser; }
};

/// No distribution on the allowed models meets the hard constraints. The message names those in conflict.
class InfeasibleError : public InputError {
 public:
  using InputError::InputError;
};

/// Throws InfeasibleError, or InputError for a malformed problem.
FinitePosterior solve_posterior(const FiniteProblem& problem);

}  // namespace ilsvm
