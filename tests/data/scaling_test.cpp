#include "data/scaling.hpp"

#include <cmath>
#include <functional>

#include "data/counters.hpp"
#include "data/planted.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

/// The first column decides the class.
struct Scaling {
  explicit Scaling(const Rows& rows, bool supervised = true) {
    const auto columns = column_statistics(rows);
    Targets targets{supervised ? Problem::multiclass : Problem::unsupervised, {rows.rows(), 1}, 2};
    for (Index i = 0; i < rows.rows(); ++i) targets.values(i, 0) = input_value(rows, i, 0) > 0 ? 1 : 0;
    const CommonUnit common(rows, columns, targets);
    scale = common.automatic_scale();
    units = common.units(columns, scale);
  }

  Scale scale;
  std::vector<double> units;
};

/// 400 rows of 40 entries value(a standard normal, the column).
Scaling scaling_of(const std::function<float(float, Index)>& value) {
  Matrix<float> table = test::normal_matrix(400, 40, 1);
  for (Index i = 0; i < table.size(); ++i) table.data()[i] = value(table.data()[i], i % 40);
  return Scaling(Rows(table));
}

}  // namespace

TEST_CASE("Columns in one unit share a scale, and a table of many units does not") {
  CHECK(scaling_of([](float normal, Index d) {
          return std::clamp(static_cast<float>(40 + 4 * d) * normal, 0.0F, 255.0F);
        }).scale == Scale::global);
  CHECK(scaling_of([](float normal, Index d) { return normal * static_cast<float>(1 + d % 3); }).scale ==
        Scale::global);
  CHECK(scaling_of([](float normal, Index d) {
          return normal > static_cast<float>(d) / 20 ? 1.F : 0.F;
        }).scale == Scale::global);
  CHECK(scaling_of([](float normal, Index d) {
          return normal * std::pow(10.F, static_cast<float>(d % 4));
        }).scale == Scale::columns);
  CHECK(scaling_of([](float normal, Index d) {
          return d < 2 ? 900 * normal : normal > 1 ? 1.F : 0.F;
        }).scale == Scale::columns);
}

TEST_CASE("A column in other units is brought to the size of the rest") {
  const float factor = GENERATE(1e-6F, 0.4F, 5.F, 1e6F);
  const Scaling found = scaling_of([&](float normal, Index d) { return d == 7 ? factor * normal : normal; });
  CHECK(found.scale == Scale::mixed);
  CHECK(found.units[7] / found.units[0] == Approx(factor).epsilon(0.1));
  CHECK(found.units[1] == found.units[0]);
}

TEST_CASE("A group of columns in smaller units is not shrunk by a common scale, unless it is noise") {
  const float factor = GENERATE(0.18F, 0.35F);
  const Scaling found = scaling_of([&](float normal, Index d) { return d < 8 ? factor * normal : normal; });
  CHECK(found.units[0] / found.units[39] == Approx(factor).epsilon(0.15));
  CHECK(scaling_of([&](float normal, Index d) { return d < 32 ? normal : factor * normal; }).scale !=
        Scale::columns);
}

TEST_CASE("Rare words are not blown up, whatever stands beside them") {
  constexpr Index kWords = 1000;
  const Index measurements = GENERATE(0, 5, 300);
  Random random(0, "rare words");
  Matrix<float> table(1000, kWords + measurements);
  for (Index row = 0; row < table.rows(); ++row) {
    for (Index i = 0; i < 10; ++i)
      table(row, static_cast<Index>(kWords * std::pow(random.uniform(), 3))) += 1;
    for (Index d = 0; d < measurements; ++d)
      table(row, kWords + d) = 1e-3F * static_cast<float>(random.normal());
  }
  const Scaling found(GENERATE(false, true) ? test::sparse_copy(table) : Rows(table));
  const double word = found.units[10];
  for (Index d = 10; d < kWords; ++d) CHECK((found.units[d] == 0 || found.units[d] > word / 2));
  for (Index d = 0; d < measurements; ++d) CHECK(found.units[kWords + d] / word == Approx(2e-3).epsilon(0.4));
}

TEST_CASE("Without targets, columns whose noise is alike share a scale") {
  Matrix<float> table = GENERATE(true, false)
                            ? four_shapes({.rows = 500, .noise = 0.03}).inputs
                            : linear_gaussian_features({.inputs = 12, .features = 2}).inputs;
  CHECK(Scaling(Rows(table), false).scale == Scale::global);
  for (Index row = 0; row < table.rows(); ++row) table(row, 0) *= 1000;
  const Scaling found(Rows(table), false);
  CHECK(found.units[0] / found.units[1] == Approx(1000).epsilon(0.4));
}

}  // namespace ilsvm
