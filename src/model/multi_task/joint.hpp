#pragma once

#include "model/learner.hpp"
#include "model/multi_task/projection.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// The whole posterior q(nu) q(Z) q(U) q(eta), with the steps of Algorithm 2.
class JointPosterior {
 public:
  /// Solves the SVMs on the features of `projection`. `training` must outlive this.
  JointPosterior(const Training& training, Projection projection, double gap);
  /// Takes up a state().
  JointPosterior(const Training& training, const ProjectionModel& model, const State& state);

  /// Minus the gradient in psi of the SVMs' optimum: sum_i a_i x_i mu_task(i)^T, the last term of [27].
  Matrix<float> margin_pull() const;
  /// One outer iteration. With the duals held, the inner loop gives a direction for psi; the step along it
  /// is halved until F falls, with the SVMs solved again for each trial.
  void step();
  /// Solves the SVMs to the gap, which the constructor and step() leave unreached when it is slow to close.
  void finish();
  /// The SVMs' duality gap, as a share of their objective.
  double remaining_gap() const;

  Objective objective() const;
  const Projection& projection() const { return projection_; }
  /// The mean of q(eta), for appended inputs as they are before multi_task.input_scale.
  Classifier classifier() const;
  State state() const;

 private:
  Matrix<float> inner_loop() const;
  Projection moved_towards(const Matrix<float>& target, float length) const;
  bool accept(Projection trial);
  bool search_step();
  void solve_further(Index passes);
  SvmSolution solve(const Projection& projection, const SvmStop& stop);

  const Training* training_;
  std::optional<Inputs> appended_;
  Projection projection_;
  SvmSolver solver_;
  SvmSolution solution_;
  double gap_;
  float length_ = 1;  ///< the first step length to try
};

}  // namespace ilsvm
