#include "ibp/conjugate_gradient.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// Plain conjugate gradients, with all the columns of x taken as one vector.
void conjugate_steps(const Matrix<float>& a, Matrix<float> residual, Matrix<float>& x, Index steps) {
  const double settled = 1e-12 * squared_norm(residual.flat());
  multiply(a, x, residual, -1, 1);
  Matrix<float> direction = residual;
  Matrix<float> image(x.rows(), x.cols());
  double norm = squared_norm(residual.flat());
  for (Index step = 0; step < steps && norm > settled; ++step) {
    multiply(a, direction, image);
    const double curvature = dot(direction.flat(), image.flat());
    if (!(curvature > 0)) return;
    const auto length = static_cast<float>(norm / curvature);
    add_scaled(length, direction.flat(), x.flat());
    add_scaled(-length, image.flat(), residual.flat());
    const double before = std::exchange(norm, squared_norm(residual.flat()));
    image = residual;
    add_scaled(static_cast<float>(norm / before), direction.flat(), image.flat());
    std::swap(direction, image);
  }
}

}  // namespace

void approach_solution(const Matrix<double>& a, const Matrix<double>& b, Matrix<double>& x, Index steps) {
  const Index size = a.rows();
  std::vector<double> scale(size);
  for (Index k = 0; k < size; ++k) scale[k] = 1 / std::sqrt(a(k, k));
  auto scaled = Matrix<float>::unset(size, size);
  parallel_blocks(size, 256, [&](Range rows) {
    for (Index k = rows.begin; k < rows.end; ++k) {
      for (Index j = 0; j < size; ++j) scaled(k, j) = static_cast<float>(scale[k] * a(k, j) * scale[j]);
    }
  });
  parallel_blocks(x.cols(), equal_block(x.cols(), 96), [&](Range columns) {
    Matrix<float> right(size, columns.size());
    Matrix<float> solution(size, columns.size());
    for (Index k = 0; k < size; ++k) {
      for (Index d = 0; d < columns.size(); ++d) {
        right(k, d) = static_cast<float>(b(k, columns.begin + d) * scale[k]);
        solution(k, d) = static_cast<float>(x(k, columns.begin + d) / scale[k]);
      }
    }
    conjugate_steps(scaled, std::move(right), solution, steps);
    for (Index k = 0; k < size; ++k) {
      for (Index d = 0; d < columns.size(); ++d) x(k, columns.begin + d) = solution(k, d) * scale[k];
    }
  });
}

}  // namespace ilsvm
