#include "data/tails.hpp"

#include <cmath>
#include <functional>

#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

using Draw = std::function<double(Random&)>;

Matrix<float> drawn_columns(Index rows, Index cols, const Draw& draw) {
  Random random(rows, "tails test");
  Matrix<float> table(rows, cols);
  for (float& value : table.flat()) value = static_cast<float>(draw(random));
  return table;
}

Tails tails_of(const Rows& rows) { return find_tails(rows, column_statistics(rows)); }

/// Each with whether its tail is heavy.
const std::vector<std::pair<Draw, bool>> kLaws{
    {[](Random& r) { return 50 + r.normal(); }, false},
    {[](Random& r) { return r.uniform(); }, false},
    {[](Random& r) { return -std::log1p(-r.uniform()); }, false},
    {[](Random& r) { return r.below(5); }, false},
    {[](Random& r) { return r.uniform() < 0.2 ? 1 : 0; }, false},
    {[](Random& r) { return std::exp(2 * r.normal()); }, true},
    {[](Random& r) { return r.uniform() < 0.3 ? -std::exp(2 * r.normal()) : 0; }, true}};

}  // namespace

TEST_CASE("Honest columns of many laws seldom have a wild value, and heavy tails are told from light ones") {
  const Index rows = GENERATE(300, 6000);
  const Index law = GENERATE(range(0, 7));
  CAPTURE(rows, law);
  const Rows table(drawn_columns(rows, 15, kLaws[law].first));
  const Tails tails = tails_of(table);
  CHECK(std::ssize(tails.wild) <= (kLaws[law].second ? 1 : 0));
  const auto columns = column_statistics(table);
  for (Index d = 0; d < table.cols(); ++d) CHECK(tails.columns[d].heavy(columns[d]) == kLaws[law].second);
}

TEST_CASE("Spoilt cells are found under every law, of any size and sign, in dense and sparse rows") {
  const Index rows = GENERATE(60, 6000);
  const Index law = GENERATE(range(0, 7));
  CAPTURE(rows, law);
  Matrix<float> table = drawn_columns(rows, 1, kLaws[law].first);
  table(0, 0) = 1e12F;
  table(41, 0) = -1e7F;
  const std::vector<Cell> expected{{0, 0, 1e12F}, {41, 0, -1e7F}};
  CHECK(tails_of(Rows(table)).wild == expected);
  CHECK(tails_of(test::sparse_copy(table)).wild == expected);
}

TEST_CASE("A code is wild in any share of a column, but not among values of its size") {
  const Index period = GENERATE(2, 30);
  Matrix<float> table = test::normal_matrix(900, 2, 3);
  for (Index row = 0; row < 900; ++row) {
    table(row, 0) = row % period == 0 ? -999 : table(row, 0);
    table(row, 1) = row % period == 0 ? 999 : static_cast<float>(row);
  }
  const Tails tails = tails_of(Rows(table));
  CHECK(std::ssize(tails.wild) == 900 / period);
  CHECK(!std::ranges::contains(tails.wild, 1, &Cell::column));
}

TEST_CASE("Codes are written with nines alone") {
  for (const float code : {-99.F, -99.9F, 999.F, -9999.99F, 999999.F, 9999999.F}) CHECK(is_code(code));
  for (const float value : {99.F, -99.5F, 999.25F, 1000.F, 1e6F, 1e7F, std::nanf("")})
    CHECK_FALSE(is_code(value));
}

TEST_CASE("A border pixel may be as bright as the others often are") {
  Matrix<float> table =
      drawn_columns(500, 30, [](Random& r) { return r.uniform() < 0.3 ? r.below(256) : 0; });
  for (Index row = 0; row < 500; ++row) table(row, 0) = row % 10 == 0 ? 1 : 0;
  table(1, 0) = 255;
  CHECK(tails_of(Rows(table)).wild.empty());
  table(1, 0) = 999999;
  CHECK(tails_of(Rows(table)).wild == std::vector<Cell>{{1, 0, 999999}});
}

}  // namespace ilsvm
