#include "data/splits.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <tuple>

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

/// Moves a row back for each class that would otherwise be held out whole.
void keep_every_class(const Targets& targets, const std::vector<Index>& order, std::vector<bool>& held) {
  std::map<double, bool> kept;
  for (const Index row : order) kept[targets.values(row, 0)] |= !held[row];
  for (const Index row : order) {
    if (!std::exchange(kept[targets.values(row, 0)], true)) held[row] = false;
  }
}

}  // namespace

Split hold_out(const Targets& targets, double share, Index seed) {
  Random random(seed, "hold out");
  const std::vector<Index> order = stratified_order(targets, random);
  const Index size = std::ssize(order);
  const Index count = std::min<Index>(std::llround(share * static_cast<double>(size)), size - 1);
  const Index phase = size > 0 ? random.below(size) : 0;
  std::vector<bool> held(targets.rows());
  for (Index i = 0; i < count; ++i) held[order[(i * size + phase) / count]] = true;
  if (targets.problem == Problem::multiclass) keep_every_class(targets, order, held);
  return split_by(held);
}

std::vector<Index> labelled_sample(const Targets& targets, Index most, Index seed) {
  const std::vector<Index> rows = targets.labelled_rows();
  if (std::ssize(rows) <= most) return rows;
  std::vector<Index> sample =
      hold_out(targets, static_cast<double>(most) / static_cast<double>(rows.size()), seed).held_out;
  return sample.empty() ? rows : sample;
}

std::vector<Split> folds(const Targets& targets, Index count, Index seed) {
  Random random(seed, "folds");
  const std::vector<Index> order = stratified_order(targets, random);
  std::vector<Split> splits;
  for (Index fold = 0; fold < count; ++fold) {
    std::vector<bool> held(targets.rows());
    for (Index i = fold; i < std::ssize(order); i += count) held[order[i]] = true;
    splits.push_back(split_by(held));
  }
  return splits;
}

}  // namespace ilsvm
