#pragma once

#include <boost/random/beta_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>

#include "numeric/random.hpp"
#include "prior/ibp.hpp"

namespace ilsvm::test {

/// Values of psi clear of 0 and 1.
inline Matrix<float> random_psi(Index rows, Index features, Index seed) {
  Random random(seed, "psi");
  Matrix<float> psi(rows, features);
  for (float& value : psi.flat()) value = static_cast<float>(0.05 + 0.9 * random.uniform());
  return psi;
}

inline std::vector<double> draw_sticks(const FeatureRates& sticks, boost::random::mt19937& engine) {
  std::vector<double> nu;
  for (Index k = 0; k < std::ssize(sticks.a); ++k) {
    nu.push_back(boost::random::beta_distribution<double>(sticks.a[k], sticks.b[k])(engine));
  }
  return nu;
}

}  // namespace ilsvm::test
