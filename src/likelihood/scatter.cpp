#include "likelihood/scatter.hpp"

#include <numeric>

#include "numeric/eigen.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

Matrix<float> mean_over_rows(const Matrix<double>& sums, Index rows) {
  return to_matrix<float>(mat(sums) / static_cast<double>(rows));
}

Matrix<double> outer_products(const Inputs& inputs) {
  const Index block = std::max<Index>(1024, inputs.cols());
  return sum_blocks(inputs.rows(), block, inputs.cols(), inputs.cols(), [&](Range rows, View out) {
    Matrix<float> x(rows.size(), inputs.cols());
    inputs.read(rows, x);
    multiply(transposed(x), x, out);
  });
}

/// Visits the stored values only: the others are zeros, which preprocessing maps to -centre * scale.
std::vector<double> column_mean_squares(const Inputs& inputs) {
  const auto square = [&](double raw, Index d) {
    const double x = (raw - inputs.centre()[d]) * inputs.scale()[d];
    return x * x;
  };
  std::vector<double> squares(inputs.cols());
  std::vector<Index> zeros(inputs.cols(), inputs.rows());
  for (Index i = 0; i < inputs.rows(); ++i) {
    const auto [values, columns] = inputs.raw().row(i);
    for (Index j = 0; j < std::ssize(values); ++j) {
      const Index d = inputs.sparse() ? columns[j] : j;
      squares[d] += square(values[j], d);
      --zeros[d];
    }
  }
  for (Index d = 0; d < inputs.cols(); ++d) {
    squares[d] += static_cast<double>(zeros[d]) * square(0, d);
    squares[d] /= static_cast<double>(inputs.rows());
  }
  return squares;
}

}  // namespace

Scatter::Scatter(const Inputs& inputs, Index tasks_of_a_row)
    : inputs_(&inputs),
      pairs_(static_cast<double>(inputs.rows() * tasks_of_a_row)),
      diagonal_(column_mean_squares(inputs)),
      trace_(std::accumulate(diagonal_.begin(), diagonal_.end(), 0.0)) {
  if (inputs.cols() * inputs.cols() <= inputs.raw().stored_values()) {
    formed_ = mean_over_rows(outer_products(inputs), inputs.rows());
  }
}

Matrix<float> Scatter::times(ConstView b) const {
  if (formed_.size() > 0) return product(formed_, b);
  return mean_over_rows(inputs_->transposed_product(inputs_->product(b)), inputs_->rows());
}

}  // namespace ilsvm
