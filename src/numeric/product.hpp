#pragma once

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// A factor of a product: a matrix, or its transpose.
struct Factor {
  Factor(ConstView matrix) : view(matrix) {}
  Factor(View matrix) : view(matrix) {}
  Factor(const Matrix<float>& matrix) : view(matrix.view()) {}

  Index rows() const { return is_transposed ? view.cols : view.rows; }
  Index cols() const { return is_transposed ? view.rows : view.cols; }

  ConstView view;
  bool is_transposed = false;
};

inline Factor transposed(Factor factor) {
  factor.is_transposed = !factor.is_transposed;
  return factor;
}

/// out = scale * a b + keep * out, on the calling thread.
void multiply(Factor a, Factor b, View out, float scale = 1, float keep = 0);

/// a b, on all threads.
Matrix<float> product(Factor a, Factor b);

/// out = source^T.
void transpose(ConstView source, View out);

}  // namespace ilsvm
