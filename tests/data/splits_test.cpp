#include "data/splits.hpp"

#include <cmath>
#include <limits>
#include <set>

#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

/// Groups of these sizes. Every fourth is of class 1.
Targets groups_of_sizes(const std::vector<Index>& sizes) {
  Targets targets{.problem = Problem::multiclass, .classes = 2};
  for (std::int32_t group = 0; group < std::ssize(sizes); ++group)
    targets.group.insert(targets.group.end(), sizes[group], group);
  targets.values = Matrix<double>(std::ssize(targets.group), 1);
  for (Index row = 0; row < targets.rows(); ++row)
    targets.values(row, 0) = targets.group[row] % 4 == 3 ? 1 : 0;
  return targets;
}

bool parts_groups(const Targets& targets, const Split& split) {
  std::set<std::int32_t> kept;
  for (const Index row : split.kept) kept.insert(targets.group[row]);
  return std::ranges::any_of(split.held_out, [&](Index row) { return kept.contains(targets.group[row]); });
}

std::pair<double, double> time_span(const Targets& targets, const std::vector<Index>& rows) {
  const auto [first, last] = std::ranges::minmax(targets.select(rows).time);
  return {first, last};
}

}  // namespace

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

TEST_CASE("Folds of unequal groups are even in rows and in classes") {
  const Index seed = GENERATE(range(0, 10));
  Random random(seed, "sizes");
  std::vector<Index> sizes(80);
  for (Index& size : sizes) size = 2 + random.below(8) * random.below(8);
  const Targets targets = groups_of_sizes(sizes);
  const auto rare_rows = [](const Targets& part) {
    return static_cast<double>(std::ranges::count(part.values.flat(), 1));
  };
  std::vector<Split> splits = folds(targets, 5, seed);
  splits.push_back(hold_out(targets, 0.2, seed));
  for (const Split& split : splits) {
    CHECK_FALSE(parts_groups(targets, split));
    CHECK(std::ssize(split.held_out) == Approx(targets.rows() / 5).epsilon(0.1));
    CHECK(rare_rows(targets.select(split.held_out)) == Approx(rare_rows(targets) / 5).epsilon(0.25));
  }
  CHECK(splits.back().held_out != hold_out(targets, 0.2, seed + 1).held_out);
}

TEST_CASE("A few groups each get a fold, and the smaller is tested") {
  Targets targets = groups_of_sizes({70, 20, 10});
  targets.problem = Problem::regression;
  std::vector<std::size_t> sizes;
  for (const Split& split : folds(targets, 5, 0)) sizes.push_back(split.held_out.size());
  CHECK(sizes == std::vector<std::size_t>{20, 10, 70, 0, 0});
  CHECK(hold_out(targets, 0.01, 0).held_out.size() == 10);

  targets.values(75, 0) = targets.values(95, 0) = std::numeric_limits<double>::quiet_NaN();
  CHECK_FALSE(parts_groups(targets, hold_out(targets, 0.2, 0)));
  std::ranges::fill(targets.group, 0);
  CHECK(folds(targets, 2, 0).front().held_out.empty());
}

TEST_CASE("With times, each fold holds out a block of late rows and keeps the earlier ones") {
  Targets targets = test::blobs(200, 1, 2, 1).targets;
  for (const Index place : Random(0, "times").permutation(200))
    targets.time.push_back(std::floor(static_cast<double>(place) / 8));
  CHECK(time_span(targets, hold_out(targets, 0.2, 0).held_out) == std::pair(20.0, 24.0));
  double end = 25;
  for (const Split& split : folds(targets, 5, 0)) {
    const auto [first, last] = time_span(targets, split.held_out);
    CHECK(last == end - 1);
    CHECK(static_cast<double>(split.held_out.size()) == 8 * (end - first));
    CHECK(static_cast<double>(split.kept.size()) == 8 * first);
    CHECK(time_span(targets, split.kept).second < first);
    end = first;
  }
  CHECK(end == 12);

  for (double& time : targets.time) time = time < 10 ? 0 : 1;
  CHECK(hold_out(targets, 0.1, 0).held_out.size() == 120);
  CHECK(folds(targets, 5, 0)[1].held_out.empty());
}

TEST_CASE("With groups and times, the held-out rows are later and of other groups") {
  const bool panel = GENERATE(false, true);
  Targets targets = groups_of_sizes(std::vector<Index>(50, 10));
  for (Index row = 0; row < 500; ++row)
    targets.time.push_back(static_cast<double>(row % 10 + (panel ? 0 : row / 10 * 4)));
  std::vector<Split> splits = folds(targets, 3, 0);
  splits.push_back(hold_out(targets, 0.2, 0));
  for (const Split& split : splits) {
    REQUIRE_FALSE(split.held_out.empty());
    CHECK_FALSE(parts_groups(targets, split));
    CHECK(time_span(targets, split.kept).second < time_span(targets, split.held_out).first);
  }
  CHECK(std::ssize(splits.back().kept) == Approx(panel ? 320 : 400).margin(15));
  CHECK(std::ssize(splits.back().held_out) == Approx(panel ? 20 : 100).margin(panel ? 0 : 15));
}

}  // namespace ilsvm
