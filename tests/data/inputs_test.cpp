#include "data/inputs.hpp"

#include <cmath>

#include "data/principal_axes.hpp"
#include "ilsvm/error.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("Dense and sparse inputs give the products of the centred and scaled matrix") {
  Matrix<float> raw = test::normal_matrix(2500, 7, 1);
  for (float& value : raw.flat()) value = std::max(value - 0.5F, 0.0F);
  const std::vector<float> centre{0, 1, -1, 0.5F, 0, 2, 0.1F};
  const std::vector<float> scale{1, 2, 0, 0.5F, 3, 1, 1};
  Matrix<float> x = raw;
  for (Index i = 0; i < x.size(); ++i) x.data()[i] = (x.data()[i] - centre[i % 7]) * scale[i % 7];

  const Inputs inputs(GENERATE(false, true) ? test::sparse_copy(raw) : Rows(raw), centre, scale);
  const Matrix<float> b = test::normal_matrix(7, 3, 2);
  const Matrix<float> g = test::normal_matrix(2500, 3, 3);
  const Matrix<float> forward = inputs.product(b);
  const Matrix<double> backward = inputs.transposed_product(g);
  const Matrix<float> right_forward = product(x, b);
  const Matrix<float> right_backward = product(transposed(x), g);
  const std::vector<double> norms = inputs.squared_norms();
  for (Index i = 0; i < x.rows(); i += 97) {
    CHECK(forward(i, 1) == Approx(right_forward(i, 1)).margin(1e-4));
    CHECK(norms[i] == Approx(squared_norm(x.row(i))));
  }
  for (Index i = 0; i < backward.size(); ++i)
    CHECK(backward.data()[i] == Approx(right_backward.data()[i]).margin(5e-3));

  std::vector<float> row(7);
  inputs.select(Range{10, 20}).select(std::vector<Index>{4}).read(0, row);
  CHECK(std::ranges::equal(row, x.row(14)));
}

TEST_CASE("A sparse matrix with columns out of order or range is refused") {
  const auto columns = GENERATE(std::vector<std::int32_t>{1, 0}, std::vector<std::int32_t>{1, 1},
                                std::vector<std::int32_t>{0, 3});
  CHECK_THROWS_AS(Rows(SparseMatrix{3, {0, 2}, columns, {1, 1}}), InputError);
}

TEST_CASE("Principal axes match the exact spectrum") {
  Matrix<float> x = test::normal_matrix(600, 60, 4);
  for (Index i = 0; i < x.size(); ++i) x.data()[i] /= static_cast<float>(1 + i % 60);
  const Spectrum exact = symmetric_spectrum(Matrix<double>(product(transposed(x), x).view()));
  const PrincipalAxes found = principal_axes(Inputs(Rows(x)), 5, 0);
  REQUIRE(found.variances.size() == 5);
  for (Index k = 0; k < 5; ++k) {
    CHECK(found.variances[k] == Approx(exact.values[k] / 600).epsilon(1e-4));
    double overlap = 0;
    for (Index d = 0; d < 60; ++d) overlap += found.axes(d, k) * exact.vectors(k, d);
    CHECK(std::abs(overlap) == Approx(1).epsilon(1e-4));
  }
}

TEST_CASE("There are no more principal axes than the rank") {
  const Matrix<float> x = product(test::normal_matrix(100, 3, 1), test::normal_matrix(3, 50, 2));
  CHECK(principal_axes(Inputs(Rows(x)), 10, 0).variances.size() == 3);
}

}  // namespace ilsvm
