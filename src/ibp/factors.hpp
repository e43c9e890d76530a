#pragma once

#include <optional>
#include <vector>

#include "ibp/statistics.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// A variance that is not given is estimated.
struct FactorSettings {
  std::optional<double> noise_variance;   ///< s2
  std::optional<double> weight_variance;  ///< s0
  /// Whether the likelihood has a mean b of its own, so that no feature is spent on it.
  bool offset = true;
};

/// The likelihood's part in the energy of a row: linear_n = loadings x_n + shift, and gram (see Coupling).
struct LikelihoodTerms {
  Matrix<float> loadings;            ///< Phi^T / s2: inputs by features
  std::vector<float> shift;          ///< -Phi b / s2
  Matrix<float> gram;                ///< E[W W^T] / s2
  std::vector<float> zero_row = {};  ///< Inputs::zero_row_times(loadings), where the inputs are known

  /// out = the linear terms of X[rows], on the calling thread.
  void linear(const Inputs& inputs, Range rows, View out) const;
  /// Those of every row, on all threads.
  Matrix<float> linear(const Inputs& inputs) const;
};

/// x_n ~ N(b + W^T z_n, s2 I) with W_k ~ N(0, s0 I) and q(W_k) = N(Phi_k, v_k I).
/// The offset has the prior N(origin, sb I) with sb estimated. That prior alone tells a feature from its
/// complement: other things equal, a row without features lies near the raw inputs' zero.
/// No step raises kl() + likelihood(), and the number of features may change between steps.
class Factors {
 public:
  Factors() = default;
  /// Starts without features, and with both estimated variances at the mean square of X.
  Factors(const FactorSettings& settings, const InputMoments& moments);

  /// The best q(W) and b, [31], in O(K^3 + K^2 D); then the variances, [35] and [36].
  void update(const Statistics& statistics);
  /// As update(), but Phi takes conjugate-gradient steps from where it is, each one single-precision
  /// product of K^2 D. For thousands of features. After a change in their number Phi starts from 0.
  void refine(const Statistics& statistics, Index steps);

  /// KL(q(W) || prior).
  double kl() const;
  /// -E[log p(X | Z, W)].
  double likelihood(const Statistics& statistics) const;
  /// The same at Z = 0. The rest of it is in the rows' energies (see Coupling).
  double likelihood_without_features(const InputMoments& inputs) const;
  /// sum_n w_n E|x_n - b - W^T z_n|^2.
  double squared_error(const Statistics& statistics) const;
  LikelihoodTerms terms() const;
  /// The matrix of the linear system that Phi solves, with b eliminated.
  Matrix<double> normal_matrix(const Statistics& statistics) const;

  Index features() const { return mean_.rows(); }
  const Matrix<double>& mean() const { return mean_; }                    ///< Phi
  const std::vector<double>& variances() const { return variances_; }     ///< v
  const Matrix<double>& second_moment() const { return second_moment_; }  ///< E[W W^T]
  const std::vector<double>& offset() const { return offset_; }           ///< b
  double noise_variance() const { return noise_variance_; }
  double weight_variance() const { return weight_variance_; }
  double offset_variance() const { return offset_variance_; }              ///< of q(b)
  double offset_prior_variance() const { return offset_prior_variance_; }  ///< sb
  const std::vector<double>& origin() const { return origin_; }
  const FactorSettings& settings() const { return settings_; }

  State state() const;
  /// Takes up the state of factors that were made with the same arguments.
  void restore(const State& state);

 private:
  double offset_weight(const Statistics& statistics) const;
  std::vector<double> offset_without_features(const Statistics& statistics) const;
  Matrix<double> normal_right(const Statistics& statistics) const;
  void update_offset(const Statistics& statistics);
  double squared_offset() const;
  void finish_update(const Statistics& statistics);
  double squared_weights() const;
  double squared_error_without_features(const InputMoments& inputs) const;
  double likelihood_of_error(double error, const InputMoments& inputs) const;

  FactorSettings settings_;
  double dims_ = 0;
  double mean_square_ = 1;
  std::vector<double> origin_;
  double noise_variance_ = 1;
  double weight_variance_ = 1;
  Matrix<double> mean_;
  std::vector<double> variances_;
  Matrix<double> second_moment_;
  std::vector<double> offset_;
  double offset_variance_ = 0;
  double offset_prior_variance_ = 1;
};

}  // namespace ilsvm
