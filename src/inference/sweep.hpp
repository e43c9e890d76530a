#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Given q(W) and q(pi), the rows of psi are independent. Each has this share of the negative ELBO:
///
///     E(psi) = -H(psi) - psi . (log_odds + linear) + weight (psi^T G psi + psi (1 - psi) . diag G) / 2
///
/// The rows share `log_odds` and the Gram matrix G. Each has its own `linear`, to which a caller adds the
/// margin's pull, and its own weight; `weights` may be empty for all 1.
/// The members work on any number of rows, on the calling thread: cut large jobs with parallel_blocks().
class Coupling {
 public:
  /// A good number of rows for one call.
  static constexpr Index kBlockRows = 256;

  Coupling() = default;
  Coupling(Matrix<float> gram, std::vector<float> log_odds);

  Index features() const { return std::ssize(log_odds_); }

  /// Coordinate descent on E, [27] and [33]: each pass sets the features in order to their best values,
  ///     logit psi_k = log_odds_k + linear_k - weight (G_kk / 2 + sum_{j != k} G_kj psi_j).
  /// `gains`, if given, receive by how much each row's E fell, without the rounding of two large energies.
  void sweep(ConstView linear, View psi, Index passes, std::span<const float> weights = {},
             std::span<double> gains = {}) const {
    anneal(linear, psi, std::vector<float>(passes, 1), weights, gains);
  }
  /// A pass for each inverse temperature, with the likelihood raised to that power.
  void anneal(ConstView linear, View psi, std::span<const float> powers, std::span<const float> weights = {},
              std::span<double> gains = {}) const;

  /// out_r = E(psi_r).
  void energies(ConstView linear, ConstView psi, std::span<double> out,
                std::span<const float> weights = {}) const;
  /// out = the logit that a sweep would give each psi_rk, the others held. dE / dpsi = logit(psi) - out.
  void fields(ConstView linear, ConstView psi, View out, std::span<const float> weights = {}) const;

 private:
  void partial_fields(ConstView linear, ConstView psi, View out, std::span<const float> weights,
                      float share) const;

  Matrix<float> off_diagonal_;
  std::vector<float> half_diagonal_;
  std::vector<float> log_odds_;
};

}  // namespace ilsvm
