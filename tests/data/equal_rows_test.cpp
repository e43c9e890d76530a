#include "data/equal_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/splits.hpp"
#include "data/used_columns.hpp"
#include "model/checks.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

/// Row i is a copy of the random row `originals[i]`, with one of three classes, a gap and a zero.
Dataset copied_rows(const std::vector<Index>& originals) {
  Matrix<float> inputs(std::ssize(originals), 4);
  Targets targets{Problem::multiclass, Matrix<double>(inputs.rows(), 1), 3};
  for (Index i = 0; i < inputs.rows(); ++i) {
    Random(originals[i], "original").fill_normal(inputs.row(i).first(2));
    inputs(i, 2) = i % 2 == 0 ? std::nanf("") : -std::nanf("");
    inputs(i, 3) = i % 3 == 0 ? 0.0F : -0.0F;
    targets.values(i, 0) = static_cast<double>(originals[i] % 3);
  }
  return {{}, Rows(std::move(inputs)), std::move(targets)};
}

/// Row i has the bits of `patterns[i]`, and a class that is a random function of them.
Dataset bit_rows(const std::vector<Index>& patterns, Index bits) {
  Matrix<float> inputs(std::ssize(patterns), bits);
  Targets targets{Problem::multiclass, Matrix<double>(inputs.rows(), 1), 2};
  for (Index i = 0; i < inputs.rows(); ++i) {
    for (Index j = 0; j < bits; ++j) inputs(i, j) = static_cast<float>((patterns[i] >> j) & 1);
    targets.values(i, 0) = static_cast<double>(Random(patterns[i], "class").below(2));
  }
  return {{}, Rows(std::move(inputs)), std::move(targets)};
}

}  // namespace

TEST_CASE("copies of rows of a few bits are told from a sample, and from replicates") {
  const Index bits = GENERATE(7, 8, 10);
  Random random(GENERATE(range(0, 5)), "patterns");
  const Index all = Index{1} << bits;
  const auto grouped_share = [&](const auto& pattern) {
    std::vector<Index> patterns(3 * all);
    for (Index i = 0; i < 3 * all; ++i) patterns[i] = pattern(i);
    const auto groups = with_copies_grouped(bit_rows(patterns, bits)).group;
    return static_cast<double>(std::ranges::count_if(groups, [](auto group) { return group >= 0; })) /
           static_cast<double>(patterns.size());
  };
  std::vector<Index> originals(3 * all / 4);
  for (Index& original : originals) original = random.below(all);
  CHECK(grouped_share([&](Index i) { return originals[i / 4]; }) == 1);
  CHECK(grouped_share([&](Index) { return originals[random.below(std::ssize(originals))]; }) > 0.95);
  CHECK(grouped_share([&](Index) { return random.below(all); }) < 0.05);
  CHECK(grouped_share([&](Index i) { return i % all; }) == 0);
}

TEST_CASE("copies stay on one side of every split of a fit, dense or sparse") {
  const Index seed = GENERATE(range(0, 20));
  Random random(seed, "copies");
  std::vector<Index> originals(300);
  for (Index& original : originals) original = random.below(30 + 20 * seed);
  Dataset data = copied_rows(originals);
  if (seed % 2 == 1) data.rows = select_columns(data.rows, std::vector<std::int32_t>{0, 1, 2, 3});
  const Targets targets = checked_dataset(data).targets;

  std::vector<Split> splits = folds(targets, 5, seed);
  std::size_t held = 0;
  for (const Split& split : splits) held += split.held_out.size();
  CHECK(held == originals.size());
  splits.push_back(hold_out(targets, 0.2, seed));
  for (const Split& split : splits) {
    std::set<Index> kept;
    for (const Index row : split.kept) kept.insert(originals[row]);
    CHECK(std::ranges::none_of(split.held_out, [&](Index row) { return kept.contains(originals[row]); }));
    CHECK(static_cast<double>(split.held_out.size()) == Approx(60).margin(30));
  }
  CHECK(thin_rows(targets, 0.5, seed).kept.size() == 150);
}

TEST_CASE("rows without copies fall where they would without groups") {
  std::vector<Index> originals = Random(0, "order").permutation(200);
  CHECK(with_copies_grouped(copied_rows(originals)).group.empty());
  std::copy_n(originals.begin(), 10, originals.begin() + 10);
  const Dataset data = copied_rows(originals);
  const auto single_rows = [](Split split) {
    std::erase_if(split.held_out, [](Index row) { return row < 20; });
    return split.held_out;
  };
  CHECK(single_rows(hold_out(with_copies_grouped(data), 0.2, 0)) ==
        single_rows(hold_out(data.targets, 0.2, 0)));
}

TEST_CASE("a group that would swamp the test rows, or that is all of a class, is kept") {
  std::vector<Index> originals(200);
  for (Index i = 0; i < 200; ++i) originals[i] = i < 80 ? 0 : i < 84 ? 2 : 3 * (i / 2) + i / 2 % 2;
  const Targets targets = with_copies_grouped(copied_rows(originals));
  for (Index seed = 0; seed < 20; ++seed) {
    CHECK(hold_out(targets, 0.2, seed).held_out.front() >= 84);
    for (const Split& fold : folds(targets, 5, seed)) CHECK(std::ranges::count(fold.kept, 80) == 1);
  }
}

TEST_CASE("given groups that share a copy become one, unless it is in most of them") {
  std::vector<Index> originals = Random(0, "order").permutation(200);
  originals[15] = originals[195];
  for (Index row = 0; row < 200; row += 10) originals[row] = 1000;
  Dataset data = copied_rows(originals);
  for (std::int32_t row = 0; row < 200; ++row) data.targets.group.push_back(row / 10);
  const std::vector<std::int32_t> groups = with_copies_grouped(data).group;
  CHECK(groups[11] == groups[199]);
  CHECK(std::set(groups.begin(), groups.end()).size() == 19);
}

TEST_CASE("a few distinct rows, or equal rows of different tasks, make no groups") {
  std::vector<Index> originals(100);
  for (Index i = 0; i < 100; ++i) originals[i] = i % 5;
  CHECK(with_copies_grouped(copied_rows(originals)).group.empty());
  for (Index i = 0; i < 100; ++i) originals[i] = i / 2;
  Dataset data = copied_rows(originals);
  for (std::int32_t i = 0; i < 100; ++i) data.targets.task.push_back(i % 2);
  CHECK(with_copies_grouped(data).group.empty());
}

}  // namespace ilsvm
