#include "data/splits.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>

#include "numeric/random.hpp"

namespace ilsvm {
namespace {

using Stratum = std::tuple<Index, Index, Index>;

/// Multi-label rows group by their two rarest labels, which are those that a split could starve.
void stratify_labels(const Targets& targets, std::vector<Stratum>& strata) {
  const Index labels = targets.values.cols();
  std::vector<Index> positives(labels);
  for (Index i = 0; i < targets.values.size(); ++i)
    positives[i % labels] += targets.values.data()[i] > 0 ? 1 : 0;
  for (Index row = 0; row < targets.rows(); ++row) {
    std::vector<Index> rarity{-1, -1};
    for (Index label = 0; label < labels; ++label) {
      if (targets.values(row, label) > 0)
        rarity.push_back((targets.rows() - positives[label]) * labels + label);
    }
    std::sort(rarity.begin(), rarity.end(), std::greater<>());
    strata[row] = {0, rarity[0], rarity[1]};
  }
}

/// Regression rows group by the decile of their first target.
void stratify_values(const Targets& targets, std::vector<Stratum>& strata) {
  std::vector<std::pair<double, Index>> ranked;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (!std::isnan(targets.values(row, 0))) ranked.emplace_back(targets.values(row, 0), row);
  }
  std::sort(ranked.begin(), ranked.end());
  const Index bins = std::clamp<Index>(std::ssize(ranked) / 10, 1, 10);
  for (Index i = 0; i < std::ssize(ranked); ++i)
    strata[ranked[i].second] = {0, i * bins / std::ssize(ranked), 0};
}

/// The rows that may be held out: shuffled, then grouped by stratum, so that evenly spaced ones are a fair
/// part.
std::vector<Index> stratified_order(const Targets& targets, Random& random) {
  std::vector<Stratum> strata(targets.rows());
  std::vector<Index> order = targets.labelled_rows();
  if (targets.problem == Problem::unsupervised) return random.permutation(targets.rows());
  if (targets.problem == Problem::multilabel) stratify_labels(targets, strata);
  if (targets.problem == Problem::regression) stratify_values(targets, strata);
  if (targets.problem == Problem::multiclass) {
    std::map<double, Index> sizes;
    for (const Index row : order) {
      strata[row] = {0, static_cast<Index>(targets.values(row, 0)), 0};
      ++sizes[targets.values(row, 0)];
    }
    std::erase_if(order, [&](Index row) { return sizes[targets.values(row, 0)] == 1; });
  }
  for (Index row = 0; row < std::ssize(targets.task); ++row) std::get<0>(strata[row]) = targets.task[row];
  random.shuffle(order);
  std::map<Stratum, std::vector<Index>> groups;
  for (const Index row : order) groups[strata[row]].push_back(row);
  order.clear();
  for (const auto& [stratum, rows] : groups) order.insert(order.end(), rows.begin(), rows.end());
  return order;
}

Split split_by(const std::vector<bool>& held) {
  Split split;
  for (Index row = 0; row < std::ssize(held); ++row) (held[row] ? split.held_out : split.kept).push_back(row);
  return split;
}

/// The groups of several labelled rows.
class RowGroups {
 public:
  RowGroups() = default;
  /// The groups take their order from that of their rows, so they too are stratified.
  RowGroups(const Targets& targets, const std::vector<Index>& order) {
    if (targets.group.empty()) return;
    std::unordered_map<std::int32_t, std::vector<Index>> members;
    for (Index row = 0; row < targets.rows(); ++row) {
      const bool splits = targets.problem == Problem::unsupervised || targets.labelled(row);
      if (targets.group[row] >= 0 && splits) members[targets.group[row]].push_back(row);
    }
    // Going by each group's first row, and not the first to come, keeps large groups from leading.
    for (const Index row : order) {
      const auto own = members.find(targets.group[row]);
      if (own != members.end() && own->second.size() > 1 && own->second.front() == row)
        in_order_.push_back(own->second);
    }
    for (auto& [number, rows] : members) {
      if (rows.size() > 1) members_.emplace(rows.front(), std::move(rows));
    }
    first_.resize(targets.rows(), -1);
    for (const auto& [first, rows] : members_) {
      for (const Index row : rows) first_[row] = first;
    }
  }

  const std::vector<std::vector<Index>>& in_order() const { return in_order_; }
  bool has(Index row) const { return !first_.empty() && first_[row] >= 0; }

  /// Moves a row to one side, with its group.
  void move(Index row, bool held_out, std::vector<bool>& held) const {
    held[row] = held_out;
    if (!has(row)) return;
    for (const Index member : members_.at(first_[row])) held[member] = held_out;
  }

 private:
  std::vector<std::vector<Index>> in_order_;
  std::unordered_map<Index, std::vector<Index>> members_;  // by the first row
  std::vector<Index> first_;
};

/// Moves a row back for each class that would otherwise be held out whole.
void keep_every_class(const Targets& targets, const RowGroups& groups, const std::vector<Index>& order,
                      std::vector<bool>& held) {
  if (targets.problem != Problem::multiclass) return;
  std::vector<Index> rows = order;
  // A group may also hold the only row of a class, which is not in the order.
  for (const std::vector<Index>& group : groups.in_order())
    rows.insert(rows.end(), group.begin(), group.end());
  std::map<double, bool> kept;
  for (const Index row : rows) kept[targets.values(row, 0)] |= !held[row];
  for (const Index row : rows) {
    if (!std::exchange(kept[targets.values(row, 0)], true)) groups.move(row, false, held);
  }
}

/// Holds out evenly spaced groups, with about `wanted` rows. One that would swamp the others is kept.
void hold_out_groups(const RowGroups& groups, Index wanted, Random& random, std::vector<bool>& held) {
  const Index all = std::ssize(held);
  Index units = all;
  for (const std::vector<Index>& group : groups.in_order()) units -= std::ssize(group) - 1;
  std::vector<Index> firsts;
  Index rows = 0;
  for (const std::vector<Index>& group : groups.in_order()) {
    if (std::ssize(group) * std::min<Index>(10, units / 2) > all) continue;
    firsts.push_back(group.front());
    rows += std::ssize(group);
  }
  if (firsts.empty() || wanted <= 0) return;
  const Index size = std::ssize(firsts);
  const Index least = std::ranges::count(held, true) == 0 ? 1 : 0;
  const Index most = size == units ? size - 1 : size;
  const Index count = std::min(std::max((2 * wanted * size + rows) / (2 * rows), least), most);
  const Index phase = random.below(size);
  for (Index i = 0; i < count; ++i) groups.move(firsts[(i * size + phase) / count], true, held);
}

Split hold_out_rows(const Targets& targets, double share, Index seed, bool by_groups) {
  Random random(seed, "hold out");
  const std::vector<Index> order = stratified_order(targets, random);
  const RowGroups groups = by_groups ? RowGroups(targets, order) : RowGroups();
  const Index size = std::ssize(order);
  const Index count = std::min<Index>(std::llround(share * static_cast<double>(size)), size - 1);
  const Index phase = size > 0 ? random.below(size) : 0;
  std::vector<bool> held(targets.rows());
  Index left_to_groups = 0;
  for (Index i = 0; i < count; ++i) {
    const Index row = order[(i * size + phase) / count];
    held[row] = !groups.has(row);
    left_to_groups += groups.has(row) ? 1 : 0;
  }
  hold_out_groups(groups, left_to_groups, random, held);
  keep_every_class(targets, groups, order, held);
  return split_by(held);
}

}  // namespace

Split hold_out(const Targets& targets, double share, Index seed) {
  return hold_out_rows(targets, share, seed, /*by_groups=*/true);
}

Split thin_rows(const Targets& targets, double share, Index seed) {
  return hold_out_rows(targets, share, seed, /*by_groups=*/false);
}

std::vector<Index> labelled_sample(const Targets& targets, Index most, Index seed) {
  const std::vector<Index> rows = targets.labelled_rows();
  if (std::ssize(rows) <= most) return rows;
  std::vector<Index> sample =
      thin_rows(targets, static_cast<double>(most) / static_cast<double>(rows.size()), seed).held_out;
  return sample.empty() ? rows : sample;
}

std::vector<Split> folds(const Targets& targets, Index count, Index seed) {
  Random random(seed, "folds");
  const std::vector<Index> order = stratified_order(targets, random);
  const RowGroups groups(targets, order);
  std::vector<Split> splits;
  for (Index fold = 0; fold < count; ++fold) {
    std::vector<bool> held(targets.rows());
    for (Index i = fold; i < std::ssize(order); i += count) held[order[i]] = !groups.has(order[i]);
    for (Index i = fold; i < std::ssize(groups.in_order()); i += count)
      groups.move(groups.in_order()[i].front(), true, held);
    if (!groups.in_order().empty()) keep_every_class(targets, groups, order, held);
    splits.push_back(split_by(held));
  }
  return splits;
}

}  // namespace ilsvm
