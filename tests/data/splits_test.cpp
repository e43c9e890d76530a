#include "data/splits.hpp"

#include <limits>

#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("Splits keep each class's share, even when the rows are sorted by class") {
  Targets targets{.problem = Problem::multiclass, .values = Matrix<double>(103, 1), .classes = 3};
  for (Index row = 80; row < 100; ++row) targets.values(row, 0) = 1;
  targets.values(100, 0) = 2;
  targets.values(101, 0) = targets.values(102, 0) = std::numeric_limits<double>::quiet_NaN();
  const Index seed = GENERATE(0, 1, 2);
  std::vector<Split> splits = folds(targets, 5, seed);

  std::vector<int> times_held(103);
  for (const Split& split : splits) {
    for (const Index row : split.held_out) ++times_held[row];
  }
  // A class's only row and the unlabelled rows are never held out.
  for (Index row = 0; row < 103; ++row) CHECK(times_held[row] == (row < 100 ? 1 : 0));

  splits.push_back(hold_out(targets, 0.2, seed));
  for (const Split& split : splits) {
    CHECK(split.kept.size() == 83);
    CHECK(std::ranges::count_if(split.held_out, [](Index row) { return row >= 80; }) == 4);
  }
  CHECK(hold_out(targets, 0.2, seed).held_out != hold_out(targets, 0.2, seed + 1).held_out);
}

TEST_CASE("Folds spread a rare label and every task") {
  Targets targets = test::signs(200, 3).targets;
  for (Index row = 0; row < 200; ++row) targets.values(row, 2) = row < 5 ? 1 : 0;
  for (const Split& split : folds(targets, 5, 0))
    CHECK(std::ranges::count_if(split.held_out, [](Index row) { return row < 5; }) == 1);

  targets.tasks = 20;
  for (Index row = 0; row < 200; ++row) targets.task.push_back(static_cast<std::int32_t>(row / 10));
  for (const Split& split : folds(targets, 5, 0))
    CHECK(std::ranges::count(targets.select(split.held_out).task, 7) == 2);
}

TEST_CASE("No class is held out whole") {
  const Targets targets = test::blobs(20, 1, 10, 1).targets;
  const Targets kept = targets.select(hold_out(targets, 0.9, 0).kept);
  for (int c = 0; c < 10; ++c) CHECK(std::ranges::count(kept.values.flat(), c) >= 1);
}

}  // namespace ilsvm
