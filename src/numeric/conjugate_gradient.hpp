#pragma once

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Moves x towards the solution of a x = b, for a positive definite a, by conjugate gradients with Jacobi's
/// preconditioner, in single precision and on all threads. Each step lowers <x, a x> / 2 - <x, b>.
void approach_solution(const Matrix<double>& a, const Matrix<double>& b, Matrix<double>& x, Index steps);

}  // namespace ilsvm
