#pragma once

#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Backward elimination: estimates what deleting a feature adds to the negative ELBO when q(W) adapts and the
/// rest of psi does not. It serves iLSVM and MT-iLSVM.
class Elimination {
 public:
  /// `inverse` is that of the normal matrix of [25] or [31], `squares` is Phi Phi^T, and `upkeep` is what
  /// each feature adds to the KL terms.
  Elimination(Matrix<double> inverse, Matrix<double> squares, double noise_variance,
              std::vector<double> upkeep);

  /// The features that remain, the cheapest to delete first.
  const std::vector<Index>& left() const { return left_; }
  double cost(Index k) const { return squares_(k, k) / (2 * noise_variance_ * inverse_(k, k)) - upkeep_[k]; }
  void delete_cheapest();

 private:
  void rank();

  Matrix<double> inverse_;
  Matrix<double> squares_;
  double noise_variance_;
  std::vector<double> upkeep_;
  std::vector<Index> left_;
};

}  // namespace ilsvm
