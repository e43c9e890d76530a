#pragma once

#include "ibp/factor_model.hpp"
#include "model/learner.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// The labels' side of iLSVM: q(eta), the duals of the SVM subproblem [34], and their pull on psi.
class Supervision {
 public:
  /// Starts with a classifier of zeros. The prior of its bias is set from this first psi, and then stays
  /// fixed so that F does not move with it.
  Supervision(const Training& training, ConstView psi);
  /// Goes on from state().
  Supervision(const Training& training, const State& state);

  /// Solves the subproblem for psi, from the last duals and weights.
  void solve(ConstView psi, const SvmStop& stop);
  /// Follows select_features(). A solve must come next.
  void select(std::span<const Index> features);

  struct Sweep {
    Matrix<float> psi;
    std::vector<double> gains;  ///< by how much each row's share of the Lagrangian falls, over beta
  };

  /// Sweeps with the margin term of [33], which lowers the Lagrangian at the present duals.
  Sweep propose(const RowBlock& block) const;
  struct Gains {
    double taken = 0;    ///< by how much F fell
    double forgone = 0;  ///< by how much the refused proposals would have lowered the Lagrangian
  };

  /// Gives each row its proposal, unless that raises the row's share of F with the true loss. The model must
  /// gather() next.
  Gains update_rows(FactorModel& model);

  const SvmSolution& solution() const { return solution_; }

  State state() const;
  void restore(const State& state);

 private:
  Features features(ConstView psi) const;
  std::span<const float> latent_weights(Index row, Index output) const;
  Gains update_block(const RowBlock& block);

  const Training& training_;
  SvmSettings settings_;
  SvmSolver solver_;
  SvmSolution solution_;
  Matrix<float> scores_;
};

}  // namespace ilsvm
