#pragma once

#include <vector>

#include "ilsvm/matrix.hpp"

// Small dense problems in double precision. Eigen stays behind this header.
namespace ilsvm {

Matrix<double> transpose(const Matrix<double>& a);
Matrix<double> product(const Matrix<double>& a, const Matrix<double>& b);

/// a^-1 b for a positive definite a, by Cholesky. Where rounding has made a singular, it gets a tiny ridge.
Matrix<double> solve_positive_definite(const Matrix<double>& a, const Matrix<double>& b);
Matrix<double> invert_positive_definite(const Matrix<double>& a);

struct Spectrum {
  std::vector<double> values;  ///< largest first
  Matrix<double> vectors;      ///< one in each row
};

Spectrum symmetric_spectrum(const Matrix<double>& a);

}  // namespace ilsvm
