#include "data/planted.hpp"

#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

double deviation_from(Matrix<float> inputs, Factor a, Factor b) {
  multiply(a, b, inputs, -1, 1);
  return std::sqrt(squared_norm(inputs.flat()) / static_cast<double>(inputs.size()));
}

TEST_CASE("Planted inputs are their truth plus noise of the given deviation") {
  const PlantedSettings settings{.rows = 500, .noise = 0.3};
  for (const Planted& planted : {linear_gaussian_features(settings), four_shapes(settings)}) {
    CHECK(deviation_from(planted.inputs, planted.z, planted.weights) == Approx(0.3).epsilon(0.03));
  }
  const Planted tasks = related_tasks(settings);
  CHECK(deviation_from(tasks.inputs, transposed(tasks.weights), transposed(tasks.z)) ==
        Approx(0.3).epsilon(0.03));
}

TEST_CASE("Each planted feature is on in 10 to 60 % of the rows") {
  const Planted planted = linear_gaussian_features({.rows = 4000, .inputs = 1, .features = 30});
  std::vector<float> counts(30);
  column_sums(planted.z, counts);
  CHECK(std::ranges::min(counts) > 0.08 * 4000);
  CHECK(std::ranges::max(counts) < 0.62 * 4000);
}

TEST_CASE("A related task's target is its own weights times Z^T x") {
  const Planted planted = related_tasks({.rows = 7, .classes = 0, .tasks = 3});
  const Matrix<float> features = product(planted.inputs, planted.z);
  REQUIRE(planted.targets.problem == Problem::regression);
  for (Index n = 0; n < 7; ++n) {
    CHECK(planted.targets.values(n, 0) ==
          Approx(dot(features.row(n), planted.classifier.row(planted.targets.task[n]))));
  }
}

TEST_CASE("The seed alone decides planted data") {
  CHECK(four_shapes({.rows = 5, .seed = 1}).inputs == four_shapes({.rows = 5, .seed = 1}).inputs);
  CHECK_FALSE(four_shapes({.rows = 5, .seed = 1}).inputs == four_shapes({.rows = 5, .seed = 2}).inputs);
}

}  // namespace
}  // namespace ilsvm
