#pragma once

#include "regbayes/finite/tilt.hpp"
#include "regbayes/penalty.hpp"

namespace ilsvm {

struct DualSolution {
  Tilt::Point point;
  double value = 0;
  double gap = 0;
  double violation = 0;
  int iterations = 0;
  bool converged = false;
  /// The penalties that cannot all be met, or none.
  std::vector<Index> conflict = {};
};

/// The dual of RegBayes (Theorem 6 of the paper):
///
///     maximise  -log Z(w) - sum_j C_j l*_j(w_j / C_j),    w_j >= 0 for a hard inequality
///
/// by the proximal Newton method (Lee, Sun and Saunders 2014). Each step maximises a quadratic model of -log
/// Z, less the exact conjugates, by the same coordinate steps that the SVM solver takes.
DualSolution maximise_dual(const Tilt& tilt, std::span<const Penalty> penalties);

}  // namespace ilsvm
