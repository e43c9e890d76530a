#pragma once

#include "ibp/factors.hpp"
#include "ibp/sweep.hpp"

namespace ilsvm {

/// Estimates a noise variance s2 / w_n for each row, [36], on the calling thread.
class RowNoise {
 public:
  RowNoise(const Factors& factors, const LikelihoodTerms& terms);
  /// Rebuilds what state() returned.
  RowNoise(const State& state, const LikelihoodTerms& terms);

  /// E|x_n - b|^2 / s2 for X[rows].
  std::vector<double> distances(const Inputs& inputs, Range rows) const;
  /// Sets each w_n to its best value from 1 / 100 to 100. `linear` is not weighted.
  void best_weights(std::span<const double> distances, ConstView linear, ConstView psi,
                    std::span<float> weights) const;

  State state() const;

 private:
  Coupling coupling_;  ///< with even odds, so that only the likelihood and the entropy remain
  std::vector<float> offset_;
  double offset_variance_;
  double noise_variance_;
};

}  // namespace ilsvm
