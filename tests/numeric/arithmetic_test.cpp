#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"
#include "numeric/vectorized.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("The vector functions agree with the standard library's") {
  for (float x = -80; x < 80; x += 0.37F) {
    CHECK(simd::exp(x) == Approx(std::exp(static_cast<double>(x))).epsilon(5e-7));
    CHECK(simd::log(std::exp(x)) ==
          Approx(std::log(static_cast<double>(std::exp(x)))).epsilon(5e-7).margin(2e-7));
    CHECK(simd::sigmoid(x) ==
          Approx(1 / (1 + std::exp(-static_cast<double>(x)))).epsilon(1e-6).margin(1e-13));
  }
  CHECK(simd::negative_entropy(0) == 0);
  CHECK(simd::negative_entropy(1) == 0);
  CHECK(simd::negative_entropy(0.5F) == Approx(-std::log(2.0)));
}

TEST_CASE("Products agree with their definition, transposed or strided") {
  const bool flip_a = GENERATE(false, true);
  const bool flip_b = GENERATE(false, true);
  const Index inner = GENERATE(0, 1, 37);
  const Matrix<float> a = test::normal_matrix(80, 80, 1);
  const Matrix<float> b = test::normal_matrix(80, 80, 2);
  const auto part = [](const Matrix<float>& whole, Index rows, Index cols, bool flip) {
    return flip ? transposed(whole.view().row_block({0, cols}).col_block({0, rows}))
                : Factor(whole.view().row_block({0, rows}).col_block({0, cols}));
  };
  Matrix<float> out(70, 9, 1);
  multiply(part(a, 70, inner, flip_a), part(b, inner, 9, flip_b), out, 2, 3);
  const Matrix<float> whole = product(part(a, 70, inner, flip_a), part(b, inner, 9, flip_b));
  double worst = 0;
  for (Index i = 0; i < 70; ++i) {
    for (Index j = 0; j < 9; ++j) {
      double sum = 0;
      for (Index k = 0; k < inner; ++k) sum += (flip_a ? a(k, i) : a(i, k)) * (flip_b ? b(j, k) : b(k, j));
      worst = std::max({worst, std::abs(out(i, j) - (2 * sum + 3)), std::abs(whole(i, j) - sum)});
    }
  }
  CHECK(worst < 1e-4);
}

TEST_CASE("Solves and spectra satisfy their equations") {
  const Matrix<double> root(test::normal_matrix(12, 30, 3).view());
  const Matrix<double> a = product(root, transpose(root));
  const Matrix<double> b(test::normal_matrix(12, 70, 4).view());
  const Matrix<double> again = product(a, solve_positive_definite(a, b));
  for (Index i = 0; i < b.size(); ++i) CHECK(again.data()[i] == Approx(b.data()[i]).margin(1e-10));

  const Spectrum spectrum = symmetric_spectrum(a);
  const Matrix<double> mapped = product(spectrum.vectors, a);
  CHECK(std::is_sorted(spectrum.values.rbegin(), spectrum.values.rend()));
  for (Index i = 0; i < a.size(); ++i) {
    CHECK(mapped.data()[i] == Approx(spectrum.values[i / 12] * spectrum.vectors.data()[i]).margin(1e-10));
  }
}

TEST_CASE("A singular system still gets a finite solution") {
  const Matrix<double> solution = solve_positive_definite(Matrix<double>(2, 2, 1), Matrix<double>(2, 1, 4));
  CHECK(solution(0, 0) + solution(1, 0) == Approx(4));
}

}  // namespace ilsvm
