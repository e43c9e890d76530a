#pragma once

#include <optional>

#include "likelihood/scatter.hpp"

// MT-iLSVM's likelihood, x_i ~ N(Z u_i, noise I) with a code u_i ~ N(0, weight I) for each (task, row) pair.
namespace ilsvm {

struct Variances {
  double noise = 1;
  double weight = 1;
};

/// q(u_i) = N(B x_i, diag v), as means over the pairs.
struct Codes {
  Variances variances;
  Matrix<double> inverse;        ///< (E[Z^T Z] + (noise / weight) I)^-1, so that B = inverse Psi^T
  Matrix<float> encoder;         ///< B^T
  Matrix<float> xu;              ///< the mean of x E[u]^T
  Matrix<float> uu;              ///< the mean of E[u] E[u]^T
  std::vector<double> variance;  ///< v
  double squared_error = 0;      ///< the mean of E|x - Z u|^2
  double squared_norm = 0;       ///< the mean of E|u|^2
  double kl = 0;                 ///< KL(q(U) || prior)
  double likelihood = 0;         ///< -E[log p(X | Z, U)]
};

/// [25]: the best q(U) for psi.
Codes best_codes(const Scatter& scatter, const Matrix<float>& psi, Variances variances);

/// [29] and [30]: the best variances for q(U), but for those that are given.
Variances best_variances(const Scatter& scatter, const Codes& codes, std::optional<double> noise,
                         std::optional<double> weight);

}  // namespace ilsvm
