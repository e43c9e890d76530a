#pragma once

#include "inference/constraints/feature_bound.hpp"
#include "inference/driver.hpp"
#include "inference/mean_field/margin_term.hpp"
#include "inference/mean_field/multi_task/projection.hpp"

namespace ilsvm {

/// [27]: one sweep over psi. `pull` is empty, or holds the margin's term for each entry. What the Lagrangian
/// loses, over beta, is added to `gain`.
Matrix<float> sweep_psi(const Projection& q, ConstView pull = {}, double* gain = nullptr);
/// The updates of Algorithm 2 that follow a change in psi: [29], [30], [26] and [25].
Projection update_given_psi(const Projection& last, Matrix<float> psi);
/// Likewise for another set of features, which it sorts by their use.
Projection update_given_features(const Projection& last, ConstView psi);

/// MT-iLSVM by truncated mean field. The first step is the two-stage model (the paper's footnote 17), and the
/// joint model goes on from it. No step raises F.
class Algorithm2 final : public Algorithm {
 public:
  /// The SVMs are solved to the relative duality gap `gap`.
  Algorithm2(const Training& training, Projection start, double gap, const State* saved = nullptr);

  Status step(Index number) override;
  /// Solves the SVMs to the gap, which the steps leave unreached when it is slow to close.
  void finish(Status& last) override;
  State state() const override;
  Result result() override;

  /// sum_i a_i x_i mu_task(i)^T, the last term of [27] times beta.
  Matrix<float> margin_pull() const;

 private:
  Matrix<float> inner_loop(double& gain);
  Matrix<float> bounded_sweep(const Projection& q, const Matrix<float>& pull, double& gain);
  void enter_bounds();
  /// The latent features of the training rows. The solver is given those of any probes.
  Matrix<float> project(const Matrix<float>& psi);
  bool accept_if_lower(Matrix<float> psi);
  void solve_svms(Index passes);
  Status status() const;

  const Training& training_;
  double beta_;
  Projection q_;
  MarginTerm margin_;
  FeatureBound bound_;
  double gap_;
  float length_ = 1;  ///< the first step length to try
};

/// The inputs times `factor`, sharing their values.
Inputs scaled_inputs(const Inputs& inputs, double factor);

}  // namespace ilsvm
