#include "data/preprocessor.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include "data/column_statistics.hpp"
#include "ilsvm/error.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

/// 400 rows whose entries are value(a standard normal, the column).
Matrix<float> table_of(Index cols, const std::function<float(float, Index)>& value) {
  Matrix<float> table = test::normal_matrix(400, cols, 1);
  for (Index i = 0; i < table.size(); ++i) table.data()[i] = value(table.data()[i], i % cols);
  return table;
}

/// Every tenth row, from the last of ten, is of a class of its own.
Preprocessed fit_with_classes(const Rows& rows, PreprocessOptions& settings) {
  Targets targets{.problem = Problem::multiclass, .values = {rows.rows(), 1}, .classes = 2};
  for (Index row = 9; row < rows.rows(); row += 10) targets.values(row, 0) = 1;
  return Preprocessor::fit(rows, targets, settings);
}

Preprocessor fitted_to(const Rows& rows, bool centre, std::optional<Scale> scale, double power = 1) {
  PreprocessOptions settings{.centre = centre, .scale = scale, .power = power};
  return fit_with_classes(rows, settings).preprocessor;
}

Matrix<float> all_rows_of(const Inputs& inputs) {
  Matrix<float> dense(inputs.rows(), inputs.cols());
  inputs.read(Range{0, inputs.rows()}, dense);
  return dense;
}

}  // namespace

TEST_CASE("Columns of any magnitude are standardised, and those constant to rounding are dropped") {
  const Rows rows(table_of(5, [](float normal, Index d) {
    const float values[] = {1e-12F * normal, 1e12F * normal, 1e4F + normal, 7,
                            normal > 0 ? 1e12F : std::nextafter(1e12F, 0.0F)};
    return values[d];
  }));
  const Preprocessor preprocessor = fitted_to(rows, true, Scale::columns);
  const auto columns = column_statistics(Rows(all_rows_of(preprocessor.apply(rows))));
  for (Index d = 0; d < 5; ++d) {
    CHECK(columns[d].mean == Approx(0).margin(1e-3));
    CHECK(columns[d].variance == Approx(d < 3 ? 1 : 0).margin(1e-4));
  }
}

TEST_CASE("A missing input takes the training mean, in dense and sparse rows") {
  Matrix<float> table(4, 1);
  std::ranges::copy(std::vector<float>{0, 3, std::numeric_limits<float>::quiet_NaN(), 9}, table.data());
  const Rows rows = GENERATE(false, true) ? test::sparse_copy(table) : Rows(table);
  const Inputs inputs = fitted_to(rows, false, Scale::none).apply(rows);
  CHECK(inputs.sparse() == rows.sparse());
  CHECK(std::ranges::equal(all_rows_of(inputs).flat(), std::vector<float>{0, 3, 4, 9}));
}

TEST_CASE("A power keeps signs and zeros, comes before imputing, and is stored") {
  Matrix<float> table(5, 1);
  std::ranges::copy(std::vector<float>{0, -4, std::numeric_limits<float>::quiet_NaN(), 25, 81}, table.data());
  const Rows rows = GENERATE(false, true) ? test::sparse_copy(table) : Rows(table);
  const Inputs inputs = Preprocessor::load(fitted_to(rows, false, Scale::none, 0.5).state(), 1).apply(rows);
  CHECK(inputs.sparse() == rows.sparse());
  CHECK(std::ranges::equal(all_rows_of(inputs).flat(), std::vector<float>{0, -2, 3, 5, 9}));
}

TEST_CASE(
    "Each telling pattern of gaps gets one indicator, and a heavy tail a logarithm, in dense and sparse "
    "rows") {
  const Matrix<float> table = table_of(5, [row = 0](float normal, Index d) mutable {
    row += d == 0 ? 1 : 0;
    if ((d == 1 || d == 2) && row % 10 == 0) return std::numeric_limits<float>::quiet_NaN();
    if (d == 0 && row % 13 == 0) return std::numeric_limits<float>::quiet_NaN();
    if (d == 4) return normal > 0 ? std::exp(4 * normal) : 0;
    return d == 3 ? std::exp(2 * normal) : normal;
  });
  const Rows rows = GENERATE(false, true) ? test::sparse_copy(table) : Rows(table);
  PreprocessOptions settings;
  const auto [preprocessor, inputs, wild] = fit_with_classes(rows, settings);
  CHECK(wild.empty());
  CHECK(inputs.sparse() == rows.sparse());
  REQUIRE(preprocessor.output_names({.inputs = 5}) ==
          std::vector<std::string>{"1", "2", "3", "4", "5", "2 (missing)", "4 (log)", "5 (log)"});
  const Matrix<float> found = all_rows_of(inputs);
  CHECK(all_rows_of(Preprocessor::load(preprocessor.state(), 5).apply(rows)) == found);
  double correlation = 0;
  for (Index i = 0; i < found.rows(); ++i) {
    CHECK((found(i, 5) > 0) == std::isnan(table(i, 1)));
    correlation += found(i, 6) * std::log(table(i, 3)) / 2 / static_cast<double>(found.rows());
  }
  CHECK(correlation == Approx(1).margin(0.06));

  CHECK(Preprocessor::fit(rows, {}, settings).inputs.cols() == 5);
  settings.expand = false;
  CHECK(fit_with_classes(rows, settings).inputs.cols() == 5);
}

TEST_CASE("A wild value is preprocessed exactly as a missing one, in training and later") {
  Matrix<float> spoilt = test::normal_matrix(400, 3, 1);
  Matrix<float> gappy = spoilt;
  spoilt(17, 1) = GENERATE(999999.F, -999.F, 3e38F);
  gappy(17, 1) = std::numeric_limits<float>::quiet_NaN();
  PreprocessOptions settings;
  const Preprocessed found = fit_with_classes(Rows(spoilt), settings);
  CHECK(found.wild == std::vector<Cell>{{17, 1, spoilt(17, 1)}});
  const Matrix<float> expected = all_rows_of(fit_with_classes(Rows(gappy), settings).inputs);
  CHECK(all_rows_of(found.inputs) == expected);
  CHECK(all_rows_of(Preprocessor::load(found.preprocessor.state(), 3).apply(Rows(spoilt))) == expected);

  settings.mask_wild = false;
  CHECK(fit_with_classes(Rows(spoilt), settings).wild.empty());
}

TEST_CASE("Very wide sparse rows keep only the columns that training uses") {
  constexpr std::int32_t kWidth = 3'000'000;
  const Preprocessor fitted =
      fitted_to(Rows(SparseMatrix{kWidth, {0, 1, 2}, {7, kWidth - 1}, {1, 2}}), false, Scale::none);
  const Preprocessor loaded = Preprocessor::load(fitted.state(), kWidth);
  const Matrix<float> later =
      all_rows_of(loaded.apply(Rows(SparseMatrix{kWidth, {0, 2}, {8, kWidth - 1}, {5, 6}})));
  CHECK(std::ranges::equal(later.flat(), std::vector<float>{0, 6}));
  CHECK(loaded.to_input_units(later)(0, kWidth - 1) == 6);
}

TEST_CASE("An infinite input is refused") {
  CHECK_THROWS_WITH(column_statistics(Rows(Matrix<float>(2, 1, std::numeric_limits<float>::infinity()))),
                    ContainsSubstring("input 1"));
}

TEST_CASE("Projected directions map back to the inputs' units") {
  const Rows rows(table_of(6, [](float normal, Index d) { return normal * static_cast<float>(1 + d * d); }));
  const auto columns = column_statistics(rows);
  Preprocessor preprocessor = fitted_to(rows, true, Scale::columns);
  const Matrix<float> projected = all_rows_of(preprocessor.project(preprocessor.apply(rows), 6, 0, false));
  CHECK(all_rows_of(Preprocessor::load(preprocessor.state(), 6).apply(rows)) == projected);
  const Matrix<float> back = preprocessor.to_input_units(projected);
  for (Index d = 0; d < 6; ++d)
    CHECK(back(5, d) + columns[d].mean == Approx(rows.row(5).values[d]).margin(1e-3));
}

}  // namespace ilsvm
