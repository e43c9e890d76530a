#include "numeric/conjugate_gradient.hpp"

#include <utility>

#include "numeric/eigen.hpp"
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
  const Eigen::VectorXd scale = mat(a).diagonal().cwiseSqrt().cwiseInverse();
  const auto jacobi = scale.asDiagonal();
  auto scaled = Matrix<float>::unset(a.rows(), a.rows());
  parallel_blocks(a.rows(), 256, [&](Range rows) {
    for (Index k = rows.begin; k < rows.end; ++k)
      vec(scaled.row(k)) = (scale[k] * vec(a.row(k)).cwiseProduct(scale.transpose())).cast<float>();
  });
  parallel_blocks(x.cols(), equal_block(x.cols(), 96), [&](Range columns) {
    auto part = mat(x.view().col_block(columns));
    Matrix<float> solution = to_matrix<float>(jacobi.inverse() * part);
    conjugate_steps(scaled, to_matrix<float>(jacobi * mat(b.view().col_block(columns))), solution, steps);
    part = jacobi * mat(solution).cast<double>();
  });
}

}  // namespace ilsvm
