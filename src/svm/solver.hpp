#pragma once

#include <functional>
#include <memory>

#include "regbayes/constraints/knowledge.hpp"
#include "regbayes/margin.hpp"
#include "svm/classifier.hpp"

namespace ilsvm {

struct SvmSettings {
  double C = 1;
  /// The value of the constant feature, whose weight is penalised like the others.
  double bias_feature = 1;
  /// Subtracted from the latent features, so that the penalised bias is that of a typical row. May be empty.
  /// The classifier's bias absorbs it.
  std::vector<float> latent_centre = {};
  /// The prior variance of the weights common to all tasks; 0 makes tasks independent.
  double common_variance = 0;
  /// Whether labels or targets count as tasks, and so share the common weights, when rows have no tasks.
  bool outputs_are_tasks = false;
  Index seed = 0;
  /// Its constraints that are linear in the scores join the problem. It must outlive the solver.
  const Knowledge* knowledge = &Knowledge::none();
};

struct SvmStop {
  double gap = 1e-3;    ///< (primal - dual) / primal
  Index passes = 1000;  ///< a limit on the work, in units of one visit to every row
  /// Called on the caller's thread at each check of the gap, with the weight term, the margin term and the
  /// dual value. Returning false ends the solve.
  std::function<bool(double, double, double)> on_check = {};
};

struct SvmSolution {
  Classifier classifier;
  double weight_term = 0;  ///< |mu|^2 / 2, with the bias and the common part
  double margin_term = 0;  ///< C times the sum of losses, and the constraints' cost: infinite if one is unmet
  double dual = 0;
  bool converged = false;

  double primal() const { return weight_term + margin_term; }
  /// The relative duality gap.
  double gap() const { return primal() > 0 ? 1 - dual / primal() : 0; }
};

/// The SVM subproblem [34]: minimise |mu|^2 / 2 + C sum_n margin_n(scores_n), by dual coordinate descent.
/// Each solve starts from the duals and weights of the last, and the features may change in between. It
/// returns the best weights that it met, the last solve's among them, with their exact objective.
class SvmSolver {
 public:
  /// `margin` must outlive the solver.
  SvmSolver(const Margin& margin, SvmSettings settings);
  SvmSolver(SvmSolver&&) noexcept;
  SvmSolver& operator=(SvmSolver&&) noexcept;
  ~SvmSolver();

  SvmSolution solve(const Features& features, const SvmStop& stop);

  // solve() in steps, for a caller with a loop of its own. Only end() leaves a classifier in the solution.
  SvmSolution begin(const Features& features);
  /// One round and its check, after `passes` of work so far. Returns the round's work.
  double advance(const Features& features, const SvmStop& stop, double passes, SvmSolution& solution);
  void end(SvmSolution& solution);

  /// Rows by outputs: a_no. At the optimum mu_o = sum_n a_no f_n, and a_n = -C d margin_n / d scores_n.
  const Matrix<float>& duals() const;
  /// For each side of the constraints.
  const std::vector<double>& constraint_duals() const;
  /// Their part of a_no, for the training rows and then the probes. Empty without constraints.
  const Matrix<float>& constraint_pull() const;
  /// Throws InfeasibleError if the last check found no weights that meet the hard constraints.
  void require_feasible(const SvmSolution& solution) const;
  /// For when the latent features gain, lose or reorder columns. Keeps the duals, but not the weights.
  void set_latent_centre(std::vector<float> centre);
  /// The next solve starts from the duals, scaled in proportion.
  void set_cost(double C);
  /// Keeps the duals, unless the variance changes from or to 0.
  void set_common_variance(double variance);

  /// All that later solves depend on.
  State state() const;
  void restore(const State& state);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace ilsvm
