#include <cmath>
#include <numeric>

#include "ilsvm/error.hpp"
#include "inference/amortized/table/curves.hpp"
#include "inference/amortized/table/cuts.hpp"
#include "inference/amortized/table/thinning.hpp"
#include "numeric/eigen.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

/// A skewed number, a category of three levels, and a number that is mostly 0.
Matrix<float> mixed_columns(Index rows, Index seed) {
  Random random(seed, "mixed columns");
  Matrix<float> values(rows, 5);
  for (Index i = 0; i < rows; ++i) {
    values(i, 0) = static_cast<float>(std::exp(random.normal()));
    values(i, 1 + random.below(3)) = 1;
    values(i, 4) = random.below(5) == 0 ? static_cast<float>(random.normal()) : 0;
  }
  return values;
}

Basis mixed_basis(const Rows& rows) {
  Inputs inputs(rows);
  inputs.set_columns({{0, 1}, {1, 4}, {4, 5}});
  return {inputs, {Problem::regression, Matrix<double>(test::normal_matrix(rows.rows(), 1, 1).view())}, 6, 0};
}

std::vector<Index> first_rows(Index count) {
  std::vector<Index> rows(count);
  std::ranges::iota(rows, 0);
  return rows;
}

}  // namespace

TEST_CASE("Knots interpolate between numbers, stay level beyond them, and pool other levels") {
  Knots made(4);
  made.add({0, 1}, std::vector{-1.0F, 1.0F, 5.0F});
  made.add({1, 4}, std::vector{0.0F, 2.0F});
  const Knots knots = Knots::load(made.state(), 4);
  const std::vector<float> cells{0, 1, 0, 0, /**/ 4, 0, 1, 0, /**/ -9, 0, 0, 1, /**/ 9, 0.3F, 0.3F, 0.4F};
  const Matrix<float> values(ConstView{cells.data(), 4, 4, 4});
  Matrix<float> places(4, 2);
  knots.locate(Inputs(GENERATE(false, true) ? test::sparse_copy(values) : Rows(values)), {0, 4}, places);
  CHECK(std::ranges::equal(places.flat(), std::vector{0.5F, 0.0F, 1.75F, 2.0F, 0.0F, 1.0F, 2.0F, 2.0F}));

  const Index width = GENERATE(1, 32, 101);
  const Matrix<float> weights = test::normal_matrix(6, width, 1);
  Matrix<float> sums(1, width);
  knots.multiply(places, std::vector<Index>{1}, weights, sums);
  for (Index k = 0; k < width; ++k)
    CHECK(sums(0, k) == Approx(0.25 * weights(1, k) + 0.75 * weights(2, k) + weights(5, k)).margin(1e-5));
}

TEST_CASE("Stored knots that are out of order or range are refused") {
  Knots knots(3);
  knots.add({0, 1}, std::vector{0.0F, 1.0F});
  knots.add({1, 3}, std::vector{0.0F, 1.0F});
  CHECK_THROWS_AS(Knots::load(knots.state(), 2), InputError);
  State state = knots.state();
  state.put("marks", GENERATE(std::vector<float>{1, 0, 0, 1, -1}, std::vector<float>{0, 1, 0, 2, -1},
                              std::vector<float>{0, 1, 0, 1}));
  CHECK_THROWS_AS(Knots::load(state, 3), InputError);
}

TEST_CASE("Curves have mean zero, and their way back is the transpose of their way out") {
  const Index width = GENERATE(3, 64, 97);
  const Basis basis = mixed_basis(Rows(mixed_columns(200, 1)));
  const std::vector<Index> rows = first_rows(200);
  const Matrix<float> theta = test::normal_matrix(basis.knots->slots(), width, 2);
  Curves curves(basis, width);
  curves.update(theta);
  Matrix<float> logits(200, width);
  basis.knots->multiply(basis.places, rows, curves.values(), logits);
  CHECK(mat(logits).colwise().mean().cwiseAbs().maxCoeff() < 1e-4);

  const Matrix<float> slopes = test::normal_matrix(200, width, 3);
  Matrix<float> gradient(theta.rows(), width);
  basis.knots->multiply_transposed(basis.places, rows, slopes, gradient);
  curves.pull_back(theta, gradient);
  const Approx expected = Approx(inner(logits, slopes)).margin(1e-2);
  CHECK(inner(theta, gradient) == expected);
  // The logits are linear in each set of gates too, and those are all 1.
  CHECK(mat(curves.column_gradient).sum() == expected);
  CHECK(mat(curves.slot_gradient).sum() == expected);
}

TEST_CASE("Telling cuts find planted steps, and seldom any in noise") {
  std::vector<float> values(600);
  std::iota(values.begin(), values.end(), 0.0F);
  Index spurious = 0;
  for (Index seed = 0; seed < 20; ++seed) {
    Matrix<float> answers = test::normal_matrix(600, 1, seed);
    spurious += std::ssize(telling_cuts(values, answers, 24));
    for (Index i = 200; i < 330; ++i) answers(i, 0) += 20;
    CHECK(telling_cuts(values, answers, 24) == std::vector<Index>{200, 330});
  }
  CHECK(spurious < 20);
  CHECK(telling_cuts(values, Matrix<float>(600, 1, 0.1F), 24).empty());
}

TEST_CASE("Thinning flattens the curves that the scores do not feel, and no others") {
  const Rows rows(mixed_columns(300, 1));
  const Basis basis = mixed_basis(rows);
  Matrix<float> theta = test::normal_matrix(basis.knots->slots(), 4, 2);
  const Index second = basis.knots->columns()[1].slots.begin;
  mat(theta).bottomRows(theta.rows() - second) *= 1e-3F;
  Curves curves(basis, 4);
  curves.update(theta);
  Matrix<float> values = curves.values();
  mat(values).row(0).setZero();  // a curve is felt by all its slots, not by its first
  SigmoidEncoder encoder(values, Matrix<float>(2, 4), basis.knots);
  thin_curves(basis, Inputs(rows), {1, 0, Matrix<float>(1, 4, 1), {0}}, 1e-5, encoder);
  CHECK(mat(encoder.weights).topRows(second) == mat(values).topRows(second));
  CHECK(mat(encoder.weights).bottomRows(theta.rows() - second).isZero(0));
}

}  // namespace ilsvm
