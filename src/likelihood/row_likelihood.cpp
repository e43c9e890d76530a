#include "likelihood/row_likelihood.hpp"

#include <numeric>

#include "ilsvm/error.hpp"
#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"

namespace ilsvm {

void RowLikelihood::linear(const Inputs& responses, Range rows, View out) const {
  if (out.cols == 0) return;
  responses.multiply(rows, loadings, out, zero_row);
  add_to_rows(1, shift, out);
}

RowLikelihood::Bound RowLikelihood::bound(const Inputs& inputs, ConstView psi, double s2) const {
  auto responses = Matrix<float>::unset(inputs.rows(), inputs.cols());
  const auto step = static_cast<float>(1 / likelihood->curvature(s2));
  std::vector<double> distances(inputs.rows());
  const double energy = sum_blocks(inputs.rows(), 64, [&](Range rows) {
    const View means = responses.view().row_block(rows);
    multiply(psi.row_block(rows).col_block({0, loadings.cols()}), transposed(loadings), means,
             static_cast<float>(1 / likelihood->curvature(noise_variance)));
    add_to_rows(1, offset, means);
    std::vector<float> x(inputs.cols());
    std::vector<float> gradient(inputs.cols());
    double sum = 0;
    for (Index n = rows.begin; n < rows.end; ++n) {
      inputs.read(n, x);
      sum += likelihood->energy(x, responses.row(n), s2, gradient);
      add_scaled(-step, gradient, responses.row(n));
      distances[n] = squared_norm(gradient) * step * step;
    }
    return sum;
  });
  const double distance = std::reduce(distances.begin(), distances.end());
  if (!(step > 0) || !std::isfinite(energy + distance))
    throw InputError(
        "model.likelihood must give a finite energy and gradient, and a positive, finite curvature");
  return {Inputs(Rows(std::move(responses))), energy, distance};
}

void RowLikelihood::update_row_weights(const Inputs& inputs, Range rows, ConstView linear, ConstView psi,
                                       std::span<float> weights) const {
  // Unbounded, the variance of a row that the features fit exactly would fall to 0.
  constexpr double kLargestRatio = 100;
  const auto dims = static_cast<double>(offset.size());
  const Matrix<float> overlap = product(psi, gram);
  const Eigen::RowVectorXf diagonal = mat(gram).diagonal();
  std::vector<float> x(offset.size());
  for (Index r = 0; r < psi.rows; ++r) {
    inputs.read(rows.begin + r, x);
    add_scaled(-1, offset, x);
    const auto z = vec(psi.row(r));
    // E|x - b - W^T z|^2 / s2
    const double error =
        (squared_norm(x) + dims * offset_variance) / noise_variance +
        z.dot(vec(overlap.row(r)) - 2 * vec(linear.row(r)) + diagonal - z.cwiseProduct(diagonal));
    weights[r] = static_cast<float>(dims / std::clamp(error, dims / kLargestRatio, dims * kLargestRatio));
  }
}

}  // namespace ilsvm
