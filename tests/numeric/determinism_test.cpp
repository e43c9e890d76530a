#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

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

TEST_CASE("A slow term holds back the others' memory, and its failure frees their threads") {
  const ThreadLimit limit(2);
  const bool fails = GENERATE(false, true);
  std::mutex mutex;
  std::set<const float*> buffers;
  const auto term = [&](Range range, View out) {
    if (range.begin == 0) std::this_thread::sleep_for(std::chrono::milliseconds(30));
    if (range.begin == 0 && fails) throw std::runtime_error("first");
    out(0, 0) = 1;
    const std::lock_guard lock(mutex);
    buffers.insert(out.data);
  };
  if (fails) {
    CHECK_THROWS_WITH(sum_blocks(500, 1, 1, 1, term), "first");
  } else {
    CHECK(sum_blocks(500, 1, 1, 1, term)(0, 0) == 500);
    CHECK(buffers.size() <= 8);
  }
}

TEST_CASE("A thread that has run out of work joins a nested loop") {
  const ThreadLimit limit(2);
  std::atomic<bool> joined = false;
  const auto caller = std::this_thread::get_id();
  const auto nested = [&] {
    parallel_for(20000, [&](Index) {
      if (std::this_thread::get_id() != caller) joined = true;
      if (!joined) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  };
  parallel_workers(2, [&] { std::this_thread::get_id() == caller ? nested() : void(); });
  CHECK(joined);
}

TEST_CASE("Loops that idle threads join give the same sums, and pass on exceptions") {
  const Matrix<float> x = test::normal_matrix(3000, 40, 1);
  const auto scatter = [&] {
    return sum_blocks(x.rows(), 8, x.cols(), x.cols(), [&](Range rows, View out) {
      multiply(transposed(x.view().row_block(rows)), x.view().row_block(rows), out);
    });
  };
  const Matrix<double> plain = scatter();
  const ThreadLimit limit(GENERATE(1, 2, 5));
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Matrix<double>> sums(3);
    parallel_pair([] {}, [&] { parallel_for(3, [&](Index i) { sums[i] = scatter(); }); });
    CHECK(std::ranges::count(sums, plain) == 3);
  }
  const auto failing = [](Index item) {
    if (item >= 900) throw std::runtime_error(std::to_string(item));
  };
  CHECK_THROWS_WITH(parallel_pair([] {}, [&] { parallel_for(1000, failing); }), "900");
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
