#pragma once

#include <functional>
#include <vector>

#include "ilsvm/matrix.hpp"

// Changes to psi that are tried, and kept only if the objective falls. They serve iLSVM and MT-iLSVM.
namespace ilsvm {

/// Tries psi + t (target - psi) for t = first, first / 2, ... down to `least`. Returns the first t that
/// `accept` takes, or 0.
float search_step(const Matrix<float>& psi, const Matrix<float>& target, float first, double least,
                  const std::function<bool(Matrix<float>, float)>& accept);

/// Builds psi with another set of features, which no sweep could reach. Lists have the most promising first.
using Proposal = std::function<Matrix<float>()>;
using Proposals = std::vector<Proposal>;

/// Moves that each gain alone may clash, so after all `count` of them come fewer and fewer.
Proposals in_shrinking_batches(Index count, const std::function<Matrix<float>(Index)>& make);

Matrix<float> without_features(ConstView psi, std::span<const Index> deleted);
/// The features of psi, then those of `born`.
Matrix<float> with_features(ConstView psi, ConstView born);

struct Deletions {
  std::vector<Index> ranked;  ///< all features, from the cheapest to delete alone
  std::vector<Index>
      redundant;  ///< those whose deletion, one after another, is expected to lower the objective
};

/// Backward elimination: estimates what deleting a feature adds to the negative ELBO when q(W) adapts and the
/// rest of psi does not. `inverse` is that of the normal matrix of [25] or [31], `squares` is Phi Phi^T, and
/// `kl` is what each feature adds to the KL terms.
Deletions eliminate(Matrix<double> inverse, Matrix<double> squares, double noise_variance,
                    std::span<const double> kl);

}  // namespace ilsvm
