#include "likelihood/statistics.hpp"

#include "numeric/eigen.hpp"
#include "numeric/linear_algebra.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

Statistics::Statistics(Inputs inputs, double multiplicity)
    : responses(std::move(inputs)), multiplicity(multiplicity), zt(0, responses.cols()) {
  gather_responses();
}

void Statistics::gather_responses(std::span<const float> weights) {
  Matrix<float> column(responses.rows(), 1, 1);
  std::ranges::copy(weights, column.data());
  const Eigen::RowVectorXd w = vec(column.flat()).cast<double>();
  weight = multiplicity * w.sum();
  log_weight = weights.empty() ? 0 : multiplicity * w.array().log().sum();
  squares = multiplicity * w.dot(vec(responses.squared_norms()));
  sum = to_vector<double>(multiplicity * vec(responses.transposed_product(column).flat()));
}

void Statistics::gather(ConstView psi, std::span<const float> weights) {
  zz = co_occurrence(psi, weights);
  zt = psi.cols == 0     ? Matrix<double>(0, responses.cols())
       : weights.empty() ? transpose(responses.transposed_product(psi))
                         : transpose(responses.transposed_product(weighted_rows(psi, weights)));
  if (multiplicity == 1) return;
  mat(zz) *= multiplicity;
  mat(zt) *= multiplicity;
}

std::vector<double> Statistics::counts() const { return to_vector<double>(mat(zz).diagonal()); }

}  // namespace ilsvm
