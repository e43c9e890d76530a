#pragma once

#include <optional>

#include "ilsvm/state.hpp"
#include "likelihood/row_likelihood.hpp"
#include "likelihood/statistics.hpp"

namespace ilsvm {

/// A variance that is not given is estimated.
struct FactorSettings {
  std::optional<double> noise_variance;   ///< s2
  std::optional<double> weight_variance;  ///< s0
  /// Whether the likelihood has a mean b of its own, so that no feature is spent on it.
  bool offset = true;
  std::shared_ptr<const Likelihood> likelihood = make_likelihood("gaussian");

  static FactorSettings of(const Options& options);
};

/// x_n ~ p(. | b + W^T z_n, s2) with W_k ~ N(0, s0 I) and q(W_k) = N(Phi_k, v_k I).
/// The offset has the prior N(origin, sb I) with sb estimated. That prior alone tells a feature from its
/// complement: other things equal, a row without features lies near the raw inputs' zero.
/// No update raises kl() + likelihood(), and the number of features may change between updates.
class Factors {
 public:
  /// Starts without features, and with both estimated variances at the mean square of X.
  Factors(FactorSettings settings, const Statistics& inputs);

  /// [31]: the best q(W) and q(b), in O(K^3 + K^2 D). For thousands of features, `solver_steps` of conjugate
  /// gradients from the last Phi take the place of the solve.
  void update_loadings(const Statistics& statistics, std::optional<Index> solver_steps = {});
  /// [35].
  void update_weight_variance();
  /// [36]. Under a likelihood other than the Gaussian, it also tightens and gathers the statistics again.
  void update_noise_variance(const Inputs& inputs, ConstView psi, Statistics& statistics);
  /// Takes the responses from the likelihood's bound at psi, unless it is the Gaussian. Statistics::gather()
  /// must come next.
  void tighten(const Inputs& inputs, ConstView psi, Statistics& statistics) const;

  /// KL(q(W) q(b) || prior).
  double kl() const;
  /// -E[log p(X | Z, W)], or its bound.
  double likelihood(const Statistics& statistics) const;
  /// The same at Z = 0. The rest of it is in the rows' energies (see Coupling).
  double likelihood_without_features(const Statistics& statistics) const;
  /// sum_n w_n E|t_n - b - W^T z_n|^2.
  double squared_error(const Statistics& statistics) const;
  RowLikelihood for_rows(const Inputs& responses) const;
  /// The matrix of the linear system that Phi solves, with b eliminated.
  Matrix<double> normal_matrix(const Statistics& statistics) const;
  /// That of the responses: s2 for the Gaussian, and in general 1 / curvature.
  double response_variance() const;
  Index features() const { return mean.rows(); }

  State state() const;
  /// Takes up the state of factors that were made with the same arguments.
  void restore(const State& state);

  FactorSettings settings;
  Matrix<double> mean;            ///< Phi
  std::vector<double> variances;  ///< v
  Matrix<double> second_moment;   ///< E[W W^T]
  double weight_variance;         ///< s0
  double noise_variance;          ///< s2
  std::vector<double> origin;     ///< where preprocessing put the raw inputs' zero
  std::vector<double> offset;     ///< the mean of q(b)
  double offset_variance;         ///< and its variance
  double offset_prior_variance;   ///< sb

 private:
  double dims() const { return static_cast<double>(mean.cols()); }
  double offset_weight(const Statistics& statistics) const;
  double squared_offset() const;
  double squared_error_without_features(const Statistics& statistics) const;
  double likelihood_of_error(double error, const Statistics& statistics) const;
  double search_noise_variance(const Inputs& inputs, ConstView psi, const Statistics& statistics) const;

  double mean_square_;
};

}  // namespace ilsvm
