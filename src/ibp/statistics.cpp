#include "ibp/statistics.hpp"

#include <cmath>

#include "ibp/usage.hpp"
#include "numeric/linear_algebra.hpp"

namespace ilsvm {

std::vector<double> Statistics::counts() const {
  std::vector<double> diagonal(features());
  for (Index k = 0; k < features(); ++k) diagonal[k] = zz(k, k);
  return diagonal;
}

void Statistics::scale(double factor) {
  for (double* total : {&inputs.rows, &inputs.weight, &inputs.log_weight, &inputs.squares}) *total *= factor;
  for (const std::span<double> totals : {std::span(inputs.sum), zz.flat(), zx.flat()}) {
    for (double& total : totals) total *= factor;
  }
}

InputMoments input_moments(const Inputs& inputs, std::span<const float> weights) {
  InputMoments moments{.rows = static_cast<double>(inputs.rows()),
                       .dims = static_cast<double>(inputs.cols())};
  Matrix<float> column(inputs.rows(), 1, 1);
  std::ranges::copy(weights, column.data());
  const std::vector<double> norms = inputs.squared_norms();
  for (Index n = 0; n < inputs.rows(); ++n) {
    const double weight = column(n, 0);
    moments.weight += weight;
    moments.log_weight += std::log(weight);
    moments.squares += weight * norms[n];
  }
  const Matrix<double> sum = inputs.transposed_product(column);
  moments.sum.assign(sum.flat().begin(), sum.flat().end());
  for (Index d = 0; d < std::ssize(inputs.centre()); ++d) {
    moments.origin.push_back(-static_cast<double>(inputs.centre()[d]) * inputs.scale()[d]);
  }
  return moments;
}

Statistics gather_statistics(const Inputs& inputs, ConstView psi, InputMoments moments,
                             std::span<const float> weights) {
  if (psi.cols == 0) return {std::move(moments), {}, Matrix<double>(0, inputs.cols())};
  const Matrix<double> xz = weights.empty() ? inputs.transposed_product(psi)
                                            : inputs.transposed_product(weighted_rows(psi, weights));
  return {std::move(moments), co_occurrence(psi, weights), transpose(xz)};
}

}  // namespace ilsvm
