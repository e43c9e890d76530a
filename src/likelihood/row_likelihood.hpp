#pragma once

#include <vector>

#include "data/inputs.hpp"
#include "ilsvm/likelihood.hpp"

namespace ilsvm {

/// The likelihood as a function of one row's psi, with q(W) held. Up to a constant, its energy is
/// -psi . linear + E[z^T gram z] / 2, with linear = loadings^T t + shift for the row's responses t.
struct RowLikelihood {
  /// out = the linear terms of responses[rows], on the calling thread.
  void linear(const Inputs& responses, Range rows, View out) const;

  /// With m = E[f] and the curvature c, every q has E[energy(x, f)] <= energy(x, m) + c (E|t - f|^2 - |t -
  /// m|^2) / 2 for the working responses t = m - gradient / c (Boehning and Lindsay 1988).
  struct Bound {
    Inputs responses;
    double energy;    ///< the sum over the rows of energy(x, m)
    double distance;  ///< and of |t - m|^2
  };
  /// The bound at psi, for the noise variance s2, on all threads. Further columns of psi are passed over.
  Bound bound(const Inputs& inputs, ConstView psi, double s2) const;

  /// Sets each w_n, which is s2 over the row's own variance, to its best value by [36]. It runs on the
  /// calling thread, for the Gaussian.
  void update_row_weights(const Inputs& inputs, Range rows, ConstView linear, ConstView psi,
                          std::span<float> weights) const;

  std::shared_ptr<const Likelihood> likelihood;
  Matrix<float> loadings;    ///< c Phi^T: inputs by features
  std::vector<float> shift;  ///< -c Phi b
  Matrix<float> gram;        ///< c E[W W^T]
  // For bound() and update_row_weights().
  std::vector<float> offset = {};  ///< b
  double offset_variance = 0;
  double noise_variance = 1;
  std::vector<float> zero_row = {};  ///< Inputs::zero_row_times(loadings), where the inputs are known
};

}  // namespace ilsvm
