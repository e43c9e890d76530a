#include "likelihood/codes.hpp"

#include <numbers>

#include "likelihood/statistics.hpp"
#include "numeric/eigen.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

Codes best_codes(const Scatter& scatter, const Matrix<float>& psi, Variances variances) {
  const auto [noise, weight] = variances;
  const Matrix<double> zz = co_occurrence(psi);
  Matrix<double> normal = zz;
  mat(normal).diagonal().array() += noise / weight;
  Codes codes{variances, invert_positive_definite(normal)};
  codes.encoder = product(psi, Matrix<float>(codes.inverse.view()));
  codes.xu = scatter.times(codes.encoder);
  codes.uu = product(transposed(codes.encoder), codes.xu);
  const Eigen::ArrayXd v = noise / mat(normal).diagonal().array();
  codes.variance = to_vector<double>(v);

  codes.squared_error =
      scatter.trace() - 2 * inner(psi, codes.xu) + inner(zz, codes.uu) + mat(zz).diagonal().dot(v.matrix());
  codes.squared_norm = mat(codes.uu).cast<double>().trace() + v.sum();
  codes.kl = scatter.pairs() * (codes.squared_norm / weight - (1 + (v / weight).log()).sum()) / 2;
  const double normaliser = static_cast<double>(psi.rows()) * std::log(2 * std::numbers::pi * noise);
  codes.likelihood = scatter.pairs() * (codes.squared_error / noise + normaliser) / 2;
  return codes;
}

Variances best_variances(const Scatter& scatter, const Codes& codes, std::optional<double> noise,
                         std::optional<double> weight) {
  const double least = kLeastVarianceShare * scatter.mean_variance();
  return {noise.value_or(std::max(codes.squared_error / static_cast<double>(scatter.inputs()), least)),
          weight.value_or(std::max(codes.squared_norm / static_cast<double>(codes.uu.rows()), least))};
}

}  // namespace ilsvm
