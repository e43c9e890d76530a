#include "support/planted_match.hpp"

#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "prior/usage.hpp"

namespace ilsvm::test {
namespace {

/// The centred columns, one in each row.
Matrix<float> centred_columns(ConstView values) {
  Matrix<float> centred(values);
  add_to_rows(-1, column_means(values), centred);
  Matrix<float> columns(values.cols, values.rows);
  transpose(centred, columns);
  return columns;
}

}  // namespace

double worst_match(ConstView truth, ConstView found) {
  const Matrix<float> a = centred_columns(truth);
  const Matrix<float> b = centred_columns(found);
  double worst = 1;
  for (Index j = 0; j < a.rows(); ++j) {
    double best = -1;
    for (Index k = 0; k < b.rows(); ++k) {
      const double lengths = std::sqrt(squared_norm(a.row(j)) * squared_norm(b.row(k)));
      if (lengths > 0) best = std::max(best, dot(a.row(j), b.row(k)) / lengths);
    }
    worst = std::min(worst, best);
  }
  return worst;
}

Inputs centred_inputs(const Matrix<float>& raw) {
  return {Rows(raw), column_means(raw), std::vector<float>(raw.cols(), 1)};
}

}  // namespace ilsvm::test
