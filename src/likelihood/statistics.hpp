#pragma once

#include <span>
#include <vector>

#include "data/inputs.hpp"

namespace ilsvm {

/// Estimated variances stay above this share of the mean square of X. Below it the sweep's single-precision
/// terms, which grow as 1 / s2, would lose the differences that decide psi.
inline constexpr double kLeastVarianceShare = 1e-4;

/// All that q(W) needs of the data and psi: sums over the responses t_n, which are the rows of X under the
/// Gaussian, and working responses under any other likelihood. Row n has the noise variance s2 / w_n, and
/// counts w_n times in each sum. `weights` holds the w_n, or is empty for all 1.
struct Statistics {
  /// Starts without features. Each row stands for `multiplicity` rows, so that a sample can stand for all.
  explicit Statistics(Inputs inputs, double multiplicity = 1);

  /// The sums without psi, after a change in the responses or the weights.
  void gather_responses(std::span<const float> weights = {});
  /// zz and zt.
  void gather(ConstView psi, std::span<const float> weights = {});

  double rows() const { return multiplicity * static_cast<double>(responses.rows()); }
  double dims() const { return static_cast<double>(responses.cols()); }
  Index features() const { return zz.rows(); }
  std::vector<double> counts() const;

  Inputs responses;
  double multiplicity;
  double bound_constant = 0;  ///< what the likelihood's bound adds to the Gaussian energy of the responses
  double weight = 0;          ///< sum_n w_n
  double log_weight = 0;      ///< sum_n log w_n
  double squares = 0;         ///< |T|^2
  std::vector<double> sum;    ///< sum_n t_n
  Matrix<double> zz;          ///< E[Z^T Z], whose diagonal holds the counts
  Matrix<double> zt;          ///< Psi^T T
};

}  // namespace ilsvm
