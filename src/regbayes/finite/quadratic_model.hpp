#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"
#include "regbayes/finite/penalty.hpp"

namespace ilsvm {

/// The w + d that maximises slope . d - d^T hessian d / 2 - sum_j conjugate_j(w_j + d_j), for a positive
/// definite Hessian.
std::vector<double> maximise_quadratic_model(std::vector<double> w, std::vector<double> slope,
                                             const Matrix<double>& hessian,
                                             std::span<const Penalty> penalties);

}  // namespace ilsvm
