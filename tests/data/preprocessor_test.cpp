#include "data/preprocessor.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include "data/column_statistics.hpp"
#include "ilsvm/error.hpp"
#include "numeric/random.hpp"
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

Preprocessor fitted_to(const Rows& rows, bool centre, std::optional<Scale> scale) {
  return {rows, centre, scale};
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
  std::optional scale = Scale::none;
  const Inputs inputs = Preprocessor::load(Preprocessor(rows, false, scale, 0.5).state(), 1).apply(rows);
  CHECK(inputs.sparse() == rows.sparse());
  CHECK(std::ranges::equal(all_rows_of(inputs).flat(), std::vector<float>{0, -2, 3, 5, 9}));
}

TEST_CASE("A column with two values in training cannot swamp the others later") {
  Matrix<float> table(100, 1);
  table(0, 0) = 1e-9F;
  const Inputs later = fitted_to(Rows(table), true, Scale::columns).apply(Rows(Matrix<float>(1, 1, 1e-3F)));
  CHECK(all_rows_of(later)(0, 0) == Approx(6).epsilon(0.01));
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

TEST_CASE("Columns in one unit share a scale, and mixed columns do not") {
  const auto scale_for = [](const std::function<float(float, Index)>& value) {
    return automatic_scale(column_statistics(Rows(table_of(40, value))));
  };
  const auto pixel = [](float normal, Index d) {
    return std::clamp((d < 8 ? 2.0F : 150.0F) * normal, 0.0F, 255.0F);
  };
  const auto count = [](float normal, Index d) {
    return std::floor(std::max(normal - 0.7F, 0.0F) * static_cast<float>(2 + d));
  };
  const auto indicator = [](float normal) { return normal > 1 ? 1.0F : 0.0F; };
  CHECK(scale_for(pixel) == Scale::global);
  CHECK(scale_for(count) == Scale::global);
  CHECK(scale_for([](float normal, Index d) { return normal * static_cast<float>(1 + d % 3); }) ==
        Scale::global);
  CHECK(scale_for([](float normal, Index d) { return d == 0 ? 1000 * normal : normal; }) == Scale::columns);
  CHECK(scale_for([&](float normal, Index d) { return d < 2 ? count(normal, 900) : indicator(normal); }) ==
        Scale::columns);
}

TEST_CASE("Rare words share a scale, unless some columns have other units") {
  constexpr Index kWords = 3000;
  const auto scale_for = [](const std::function<float(Random&, Index)>& value) {
    Random random(0, "rare words");
    Matrix<float> table(2000, kWords);
    for (Index i = 0; i < 20 * table.rows(); ++i) {
      const auto word = static_cast<Index>(kWords * std::pow(random.uniform(), 3));
      table(i / 20, word) += value(random, word);
    }
    const Scale dense = automatic_scale(column_statistics(Rows(table)));
    CHECK(dense == automatic_scale(column_statistics(test::sparse_copy(table))));
    return dense;
  };
  CHECK(scale_for([](Random&, Index) { return 1.0F; }) == Scale::global);
  const auto hashed = [](Random& random, Index) { return static_cast<float>(random.normal()); };
  CHECK(scale_for(hashed) == Scale::global);
  const auto small_common = [&](Random& random, Index word) {
    return hashed(random, word) * (word < 5 ? 0.01F : 1.F);
  };
  CHECK(scale_for(small_common) == Scale::columns);
  CHECK(scale_for([&](Random& random, Index word) {
          return hashed(random, word) * (word % 2 ? 1.F : 100.F);
        }) == Scale::columns);
  CHECK(scale_for([&](Random& random, Index word) {
          return hashed(random, word) * (word > 0 ? 1.F : 100.F);
        }) == Scale::columns);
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
