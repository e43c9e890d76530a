#pragma once

#include <span>
#include <vector>

#include "data/inputs.hpp"

// All that the linear-Gaussian likelihood needs of X and psi. Row n has the noise variance s2 / w_n, and
// counts w_n times in each sum. `weights` holds the w_n, or is empty for all 1.
namespace ilsvm {

/// The part that does not depend on psi.
struct InputMoments {
  double rows = 0;
  /// The length of a row of X. It exceeds the stored columns when X is given in a basis of its rows' span.
  double dims = 0;
  double weight = 0;        ///< sum_n w_n
  double log_weight = 0;    ///< sum_n log w_n
  double squares = 0;       ///< |X|^2
  std::vector<double> sum;  ///< sum_n x_n
  /// Where preprocessing put the raw inputs' zero. Empty for 0.
  std::vector<double> origin;
};

struct Statistics {
  InputMoments inputs;
  Matrix<double> zz;  ///< E[Z^T Z], whose diagonal holds the counts
  Matrix<double> zx;  ///< Psi^T X

  Index features() const { return zz.rows(); }
  std::vector<double> counts() const;
  /// Makes a sample stand for `factor` times as many rows.
  void scale(double factor);
};

InputMoments input_moments(const Inputs& inputs, std::span<const float> weights = {});

Statistics gather_statistics(const Inputs& inputs, ConstView psi, InputMoments moments,
                             std::span<const float> weights = {});

}  // namespace ilsvm
