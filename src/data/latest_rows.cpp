#include "data/latest_rows.hpp"

#include <cmath>
#include <map>
#include <set>

#include "data/splits.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

/// The place nearest to `wanted` at which the sorted times change, or their end if they never do.
Index nearest_change(std::span<const double> times, Index wanted) {
  const Index end = std::ssize(times);
  wanted = std::clamp<Index>(wanted, 0, end - 1);
  const auto equal = std::ranges::equal_range(times, times[wanted]);
  const Index before = equal.begin() - times.begin();
  const Index after = equal.end() - times.begin();
  return before > 0 && (after == end || wanted - before <= after - wanted) ? before : after;
}

std::vector<Index> rows_of_latest_groups(const Targets& targets, std::span<const Index> earlier,
                                         std::span<const Index> block, Random& random) {
  struct Span {
    Index early = 0;
    Index late = 0;
  };
  std::map<Index, Span> spans;
  for (const Index row : block) ++spans[std::max(targets.group[row], -1)].late;
  for (const Index row : earlier) {
    if (const auto own = spans.find(targets.group[row]); own != spans.end() && own->first >= 0)
      ++own->second.early;
  }
  std::vector<Index> groups;
  for (const auto& [group, span] : spans) groups.push_back(group);
  random.shuffle(groups);
  std::ranges::stable_sort(groups, {}, [&](Index group) {
    return static_cast<double>(spans[group].early) / static_cast<double>(spans[group].late);
  });

  std::set<Index> chosen;
  Span taken;
  for (const Index group : groups) {
    const auto [early, late] = spans[group];
    const bool enough = taken.late > 0 && taken.early + taken.late + (early + late) / 2 > std::ssize(block);
    if (early > 0 && (enough || 2 * (taken.early + early) > std::ssize(earlier))) continue;
    chosen.insert(group);
    taken = {taken.early + early, taken.late + late};
  }
  std::vector<Index> rows;
  std::ranges::copy_if(block, std::back_inserter(rows),
                       [&](Index row) { return chosen.contains(std::max(targets.group[row], -1)); });
  return rows;
}

}  // namespace

std::vector<std::vector<Index>> latest_rows(const Targets& targets, double share, Index count, Index seed) {
  std::vector<Index> order;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (is_testable(targets, row) && !std::isnan(targets.time[row])) order.push_back(row);
  }
  std::ranges::stable_sort(order, {}, [&](Index row) { return targets.time[row]; });
  std::vector<double> times;
  for (const Index row : order) times.push_back(targets.time[row]);

  Random random(seed, "latest rows");
  const Index all = std::ssize(order);
  std::vector<std::vector<Index>> blocks;
  for (Index k = 1, end = all; k <= count && end > 1; ++k) {
    const Index wanted = all - std::llround(share * static_cast<double>(k * all));
    const Index begin = nearest_change(std::span(times).first(end), wanted);
    // Ties can push a block so far back that a fit on what is left would say nothing about the whole.
    if (begin == end || (k > 1 && 10 * begin < all)) break;
    const auto block = std::span(order).subspan(begin, end - begin);
    std::vector<Index> rows =
        targets.group.empty() ? std::vector(block.begin(), block.end())
                              : rows_of_latest_groups(targets, std::span(order).first(begin), block, random);
    std::ranges::sort(rows);
    if (!rows.empty()) blocks.push_back(std::move(rows));
    end = begin;
  }
  blocks.resize(count);
  return blocks;
}

}  // namespace ilsvm
