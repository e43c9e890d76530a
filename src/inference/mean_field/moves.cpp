#include "inference/mean_field/moves.hpp"

#include <numeric>

#include "numeric/eigen.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

float search_step(const Matrix<float>& psi, const Matrix<float>& target, float first, double least,
                  const std::function<bool(Matrix<float>, float)>& accept) {
  for (float t = first; t >= least; t /= 2) {
    if (accept(to_matrix<float>((1 - t) * mat(psi) + t * mat(target)), t)) return t;
  }
  return 0;
}

Proposals in_shrinking_batches(Index count, const std::function<Matrix<float>(Index)>& make) {
  Proposals proposals;
  for (; count > 0; count = (count + 2) / 4) proposals.emplace_back([=] { return make(count); });
  return proposals;
}

Matrix<float> without_features(ConstView psi, std::span<const Index> deleted) {
  std::vector<Index> kept;
  for (Index k = 0; k < psi.cols; ++k) {
    if (!std::ranges::contains(deleted, k)) kept.push_back(k);
  }
  return select_features(psi, kept);
}

Matrix<float> with_features(ConstView psi, ConstView born) {
  auto both = Matrix<float>::unset(psi.rows, psi.cols + born.cols);
  mat(both) << mat(psi), mat(born);
  return both;
}

Deletions eliminate(Matrix<double> inverse, Matrix<double> squares, double noise_variance,
                    std::span<const double> kl) {
  const auto cost = [&](Index k) { return squares(k, k) / (2 * noise_variance * inverse(k, k)) - kl[k]; };
  std::vector<Index> left(kl.size());
  std::ranges::iota(left, 0);
  std::ranges::stable_sort(left, {}, cost);
  Deletions found{left, {}};
  while (!left.empty() && cost(left.front()) < 0) {
    const Index k = found.redundant.emplace_back(left.front());
    left.erase(left.begin());
    // Deleting k takes share_j Phi_k from each Phi_j.
    const Eigen::RowVectorXd share = vec(inverse.row(k)) / inverse(k, k);
    for (const Index i : left) {
      const double remainder = squares(i, k) - share[i] * squares(k, k);
      vec(inverse.row(i)) -= share[i] * vec(inverse.row(k));
      vec(squares.row(i)) -= share[i] * vec(squares.row(k)) + remainder * share;
    }
    std::ranges::stable_sort(left, {}, cost);
  }
  return found;
}

}  // namespace ilsvm
