#include "inference/amortized/table/thinning.hpp"

#include "numeric/eigen.hpp"
#include "numeric/product.hpp"

namespace ilsvm {

void thin_curves(const Basis& basis, const Inputs& sample, const Classifier& classifier, double allowance,
                 SigmoidEncoder& encoder) {
  const std::vector<Knots::Column>& columns = basis.knots->columns();
  const Matrix<float> psi = encoder.apply_all(sample);
  const Matrix<float> scores = product(psi, transposed(classifier.weights));

  // To first order, a curve moves the scores by its deviation times psi (1 - psi) |mu|. Curves have mean 0.
  const auto p = mat(psi).array();
  const Eigen::ArrayXXf gain =
      (p * (1 - p)).square().colwise().mean() * mat(classifier.weights).array().square().colwise().sum();
  Matrix<float> felt(std::ssize(columns), encoder.features());
  for (Index d = 0; d < felt.rows(); ++d) {
    const auto [first, end] = columns[d].slots;
    mat(felt).row(d) = (vec(basis.share).segment(first, end - first) *
                        mat(encoder.weights).middleRows(first, end - first).cwiseAbs2())
                           .array() *
                       gain;
  }
  std::vector<float> ranked(felt.flat().begin(), felt.flat().end());
  std::ranges::sort(ranked);

  constexpr Index kHalvings = 6;
  Range flattened{0, felt.size()};
  for (Index i = 0; i < kHalvings && flattened.size() > 1; ++i) {
    const Index count = flattened.begin + flattened.size() / 2;
    SigmoidEncoder trial = encoder;
    for (Index d = 0; d < felt.rows(); ++d) {
      const auto [first, end] = columns[d].slots;
      mat(trial.weights).middleRows(first, end - first).array().rowwise() *=
          (mat(felt).row(d).array() >= ranked[count]).cast<float>();
    }
    const Matrix<float> moved = product(trial.apply_all(sample), transposed(classifier.weights));
    const bool harmless = (mat(moved) - mat(scores)).array().square().mean() <= allowance;
    (harmless ? flattened.begin : flattened.end) = count;
    if (harmless) encoder = std::move(trial);
  }
}

}  // namespace ilsvm
