#include <cmath>
#include <numeric>
#include <set>

#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("Sums over blocks do not depend on the thread count") {
  const Matrix<float> x = test::normal_matrix(1000, 150, 1);
  const auto scatter = [&](Index threads) {
    const ThreadLimit limit(threads);
    return sum_blocks(x.rows(), 96, x.cols(), x.cols(), [&](Range rows, View out) {
      multiply(transposed(x.view().row_block(rows)), x.view().row_block(rows), out);
    });
  };
  const Matrix<double> alone = scatter(1);
  CHECK(alone == scatter(2));
  CHECK(alone == scatter(3));
  CHECK(alone(3, 7) == Approx(product(transposed(x), x)(3, 7)).margin(1e-3));
}

TEST_CASE("The earliest item's exception reaches the caller") {
  const ThreadLimit limit(2);
  const auto work = [](Index item) {
    if (item >= 5) throw std::runtime_error(std::to_string(item));
  };
  CHECK_THROWS_WITH(parallel_for(100, work), "5");
  CHECK_THROWS_WITH(parallel_for_pinned(100, work), "5");
}

TEST_CASE("A random stream depends on every part of its key, and on nothing else") {
  const std::set<double> firsts{Random(0, "a").uniform(), Random(1, "a").uniform(), Random(0, "b").uniform(),
                                Random(0, "a", 1).uniform(), Random(Index{1} << 32, "a").uniform()};
  CHECK(firsts.size() == 5);
  CHECK(Random(7, "a", 2).permutation(50) == Random(7, "a", 2).permutation(50));
}

TEST_CASE("Samples are distinct, ordered and even") {
  std::vector<int> chosen(10);
  for (Index item = 0; item < 2000; ++item) {
    const std::vector<Index> sample = Random(0, "sample", item).sample(10, 3);
    REQUIRE((sample.size() == 3 && sample[0] < sample[1] && sample[1] < sample[2]));
    for (const Index i : sample) ++chosen[i];
  }
  for (const int count : chosen) CHECK(count == Approx(600).margin(80));  // four deviations
}

}  // namespace ilsvm
