#pragma once

#include <memory>

#include "ilsvm/targets.hpp"
#include "inference/amortized/table/knots.hpp"

namespace ilsvm {

/// The functions of which a column's curves are sums, one for each slot. A number's first is its robust
/// score, and the j-th is the ramp from 0 at knot j - 1 to 1 at knot j. A category's are indicators. Each is
/// centred, and none is scaled up for being rare.
struct Basis {
  /// A number gets about `quantiles` knots, and one on each side of every telling cut.
  Basis(const Inputs& training, const Targets& targets, Index quantiles, Index seed,
        const Inputs& probes = {});

  std::shared_ptr<const Knots> knots;
  Matrix<float> places;  ///< of the training rows, and then of the probes
  // For each slot.
  std::vector<float> share;  ///< of the training rows
  std::vector<float> score;  ///< the number's robust score at the knot
  std::vector<float> mean;   ///< of the function
  std::vector<float> scale;  ///< its factor; together they give a row unit length, in the mean

 private:
  void centre_and_scale();
};

}  // namespace ilsvm
