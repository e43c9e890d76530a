#include "data/association.hpp"

#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("The chance of standing out bounds that of random rows, for numbers and indicators") {
  Matrix<float> table = test::normal_matrix(500, 3, 2);
  for (Index row = 0; row < 500; ++row) {
    table(row, 1) = table(row, 1) > 0 ? 1 : 0;
    table(row, 2) = table(row, 2) > 2 ? 1 : 0;
  }
  const Index size = GENERATE(2, 10, 100);
  Association dense{Rows(table)};
  Association sparse(test::sparse_copy(table));
  Random random(size, "groups");
  Index below_a_fifth = 0;
  for (Index trial = 0; trial < 500; ++trial) {
    const std::vector<Index> rows = random.sample(500, size);
    below_a_fifth += dense.chance(rows) < 0.2 ? 1 : 0;
    if (trial < 20) CHECK(sparse.chance(rows) == Approx(dense.chance(rows)));
  }
  CHECK(below_a_fifth < 100);

  // All in the half that an indicator marks: the bound is nearly exact, but for its six tests.
  std::vector<Index> marked;
  for (Index row = 0; std::ssize(marked) < 20; ++row) {
    if (table(row, 1) > 0) marked.push_back(row);
  }
  CHECK(dense.chance(marked) < 100 * std::pow(0.5, 20));
}

}  // namespace ilsvm
