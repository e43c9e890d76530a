#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"
#include "regbayes/penalty.hpp"

namespace ilsvm {

/// The w + d that maximises slope . d - d^T hessian d / 2 - sum_j conjugate_j(w_j + d_j), for a positive
/// definite Hessian.
std::vector<double> maximise_quadratic_model(std::vector<double> w, std::vector<double> slope,
                                             const Matrix<double>& hessian,
                                             std::span<const Penalty> penalties);

/// The same for a caller that repeats the step, and whose Hessian may be singular or large.
std::vector<double> improve_quadratic_model(std::vector<double> w, std::vector<double> slope,
                                            Matrix<double> hessian, std::span<const Penalty> penalties);

/// Which of very many duals such a step should take, by their `urgency`: at most `most_new` that are 0, if it
/// is positive, and four times as many others.
std::vector<Index> working_set(std::span<const double> w, std::span<const double> urgency, Index most_new);

}  // namespace ilsvm
