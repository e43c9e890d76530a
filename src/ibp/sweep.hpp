#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Given q(W) and q(nu), the rows of psi are independent. Each has this share of the negative ELBO:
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

  /// Coordinate descent on E, [27] and [33]: each pass sets the features in order to their best values.
  void sweep(ConstView linear, View psi, Index passes, std::span<const float> weights = {}) const;
  /// As sweep(), and returns by how much each row's E fell, without the rounding of two large energies.
  std::vector<double> measured_sweep(ConstView linear, View psi, Index passes,
                                     std::span<const float> weights = {}) const;
  /// A pass for each heat, with `linear` and the weights multiplied by it.
  void anneal(ConstView linear, View psi, std::span<const float> heats,
              std::span<const float> weights = {}) const;

  /// out_r = E(psi_r).
  void energies(ConstView linear, ConstView psi, std::span<double> out,
                std::span<const float> weights = {}) const;
  /// out = the logit that a sweep would give each psi_rk, the others held. dE / dpsi = logit(psi) - out.
  void fields(ConstView linear, ConstView psi, View out, std::span<const float> weights = {}) const;

 private:
  struct Schedule;
  void run(ConstView linear, View psi, const Schedule& schedule) const;
  void partial_fields(ConstView linear, ConstView psi, View out, std::span<const float> weights,
                      float share) const;

  Matrix<float> off_diagonal_;
  std::vector<float> half_diagonal_;
  std::vector<float> log_odds_;
};

}  // namespace ilsvm
