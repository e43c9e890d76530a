#include <cmath>
#include <numbers>

#include "inference/amortized/generative_model.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("The trace's likelihood is the expected squared error of the rows, summed directly") {
  constexpr Index kRows = 90;
  constexpr Index kInputs = 6;
  Matrix<float> raw = test::normal_matrix(kRows, kInputs, 1);
  for (float& value : raw.flat()) value = std::max(value, 0.0F);
  const Inputs inputs(GENERATE(false, true) ? test::sparse_copy(raw) : Rows(raw), std::vector(kInputs, 0.4F),
                      std::vector(kInputs, 1.5F));
  const SigmoidEncoder fitted(test::normal_matrix(kInputs, 5, 2), test::normal_matrix(2, 5, 3));
  const SigmoidEncoder moved(fitted.weights, test::normal_matrix(2, 5, 4));
  GenerativeModel model(inputs, {}, inputs.rows());
  model.refresh(fitted);
  Factors factors({}, Statistics(inputs));
  factors.restore(model.state().part("factors"));

  const Matrix<float> psi = moved.apply_all(inputs);
  std::vector<float> x(kInputs);
  double error = 0;
  for (Index n = 0; n < kRows; ++n) {
    inputs.read(n, x);
    for (Index d = 0; d < kInputs; ++d) {
      double residual = x[d] - factors.offset[d];
      for (Index k = 0; k < psi.cols(); ++k) {
        const double loading = factors.mean(k, d);
        residual -= psi(n, k) * loading;
        error += psi(n, k) * ((1 - psi(n, k)) * loading * loading + factors.variances[k]);
      }
      error += residual * residual + factors.offset_variance;
    }
  }
  const double noise = factors.noise_variance;
  const double expected = (error / noise + kRows * kInputs * std::log(2 * std::numbers::pi * noise)) / 2;
  CHECK(model.estimate(moved, 1).objective.likelihood == Approx(expected).epsilon(1e-5));
}

}  // namespace ilsvm
