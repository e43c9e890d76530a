#include "ibp/elimination.hpp"

#include <algorithm>
#include <numeric>

namespace ilsvm {

Elimination::Elimination(Matrix<double> inverse, Matrix<double> squares, double noise_variance,
                         std::vector<double> upkeep)
    : inverse_(std::move(inverse)),
      squares_(std::move(squares)),
      noise_variance_(noise_variance),
      upkeep_(std::move(upkeep)),
      left_(upkeep_.size()) {
  std::iota(left_.begin(), left_.end(), 0);
  rank();
}

/// Deleting k takes share_j Phi_k from each other Phi_j. The entries of deleted features go stale.
void Elimination::delete_cheapest() {
  const Index k = left_.front();
  left_.erase(left_.begin());
  std::vector<double> share(inverse_.rows());
  for (const Index j : left_) share[j] = inverse_(j, k) / inverse_(k, k);
  for (const Index i : left_) {
    const double remainder = squares_(i, k) - share[i] * squares_(k, k);
    for (Index j = 0; j < inverse_.cols(); ++j) {
      inverse_(i, j) -= share[i] * share[j] * inverse_(k, k);
      squares_(i, j) -= share[i] * squares_(k, j) + remainder * share[j];
    }
  }
  rank();
}

void Elimination::rank() {
  std::ranges::stable_sort(left_, {}, [this](Index k) { return cost(k); });
}

}  // namespace ilsvm
