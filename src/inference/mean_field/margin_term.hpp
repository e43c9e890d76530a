#pragma once

#include "tuning/training.hpp"

namespace ilsvm {

/// The labels' side of Algorithms 2 and 3: q(eta), the duals of the SVM subproblem, and their pull on the
/// features.
class MarginTerm {
 public:
  /// The classifier sees `appended`, if given, beside the latent features. It is 0 until the first solve. The
  /// prior of its bias is set from these first features, so that F does not move with it.
  MarginTerm(const Training& training, ConstView latent, std::optional<Inputs> appended,
             const State* saved = nullptr);

  /// [28] and [34]: solves the subproblem for these features, from the last duals and weights. Throws
  /// InfeasibleError if no classifier meets the hard constraints.
  void solve(ConstView latent, const SvmStop& stop);
  /// Likewise, but changes nothing unless the objective gets below `bar`. `columns`, if given, are the places
  /// that the features had before.
  bool solve_below(double bar, ConstView latent, const SvmStop& stop,
                   const std::vector<Index>* columns = nullptr);
  /// Follows a selection of the latent features. A solve must come next.
  void select(std::span<const Index> columns);

  /// out += scale * sum_o a_no mu_o, with the signed duals a: minus the gradient of the subproblem's optimum
  /// in the row's latent features. It makes the last term of [27] and of [33]. The constraints' duals count
  /// too, and the rows of their probes follow the training rows.
  void add_pull(Index row, double scale, std::span<float> out) const;
  /// mu_o for the row's task: the weights of the latent features, then of any inputs.
  std::span<const float> weights(Index row, Index output) const;
  std::span<const float> duals(Index row) const { return solver_.duals().row(row); }
  const std::vector<double>& constraint_duals() const { return solver_.constraint_duals(); }
  Matrix<float> scores(ConstView latent) const;

  State state() const;
  void restore(const State& state);

  SvmSolution solution;
  Matrix<float> probe_latent;  ///< the latent features of Knowledge::probes, for the next solve

 private:
  SvmSolution solved(ConstView latent, const SvmStop& stop);
  Features features(ConstView latent) const { return {latent, appended_ ? &*appended_ : nullptr}; }

  const Training& training_;
  std::optional<Inputs> appended_;
  SvmSettings settings_;
  SvmSolver solver_;
};

}  // namespace ilsvm
