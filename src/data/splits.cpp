#include "data/splits.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>
#include <unordered_set>

#include "data/group_dealer.hpp"
#include "data/latest_rows.hpp"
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

std::vector<Stratum> strata_of(const Targets& targets) {
  std::vector<Stratum> strata(targets.rows());
  if (targets.problem == Problem::unsupervised) return strata;
  if (targets.problem == Problem::multilabel) stratify_labels(targets, strata);
  if (targets.problem == Problem::regression) stratify_values(targets, strata);
  if (targets.problem == Problem::multiclass) {
    for (const Index row : targets.labelled_rows())
      strata[row] = {0, static_cast<Index>(targets.values(row, 0)), 0};
  }
  for (Index row = 0; row < std::ssize(targets.task); ++row) std::get<0>(strata[row]) = targets.task[row];
  return strata;
}

/// The rows that may be held out: shuffled, then grouped by stratum, so that evenly spaced ones are a fair
/// part.
std::vector<Index> stratified_order(const Targets& targets, std::span<const Stratum> strata, Random& random) {
  if (targets.problem == Problem::unsupervised) return random.permutation(targets.rows());
  std::vector<Index> order = targets.labelled_rows();
  if (targets.problem == Problem::multiclass) {
    std::map<double, Index> sizes;
    for (const Index row : order) ++sizes[targets.values(row, 0)];
    std::erase_if(order, [&](Index row) { return sizes[targets.values(row, 0)] == 1; });
  }
  random.shuffle(order);
  std::map<Stratum, std::vector<Index>> groups;
  for (const Index row : order) groups[strata[row]].push_back(row);
  order.clear();
  for (const auto& [stratum, rows] : groups) order.append_range(rows);
  return order;
}

/// The rows of a data set as a split deals them out to its parts.
class RowDeal {
 public:
  RowDeal(const Targets& targets, GroupDealer groups, Random& random)
      : targets_(targets),
        groups_(std::move(groups)),
        strata_(strata_of(targets)),
        order_(stratified_order(targets, strata_, random)),
        part_(targets.rows(), kNoPart) {}

  Index size() const { return std::ssize(order_); }
  /// Gives a part the row at this place of the stratified order.
  void give(Index place, Index part) { part_[order_[place]] = part; }
  /// Deals the rows of groups again, a group at a time.
  void mend_groups(std::span<const double> shares, Random& random) {
    if (!groups_.empty()) groups_.deal(shares, stratum_numbers(), random, part_);
  }

  /// The rows of a part, but for a row or a group of each class that would otherwise be held out whole.
  std::vector<Index> held_out(Index part) const {
    std::vector<bool> held(part_.size());
    for (const Index row : order_) held[row] = part_[row] == part;
    if (targets_.problem == Problem::multiclass) keep_every_class(held);
    std::vector<Index> rows;
    for (Index row = 0; row < std::ssize(held); ++row) {
      if (held[row]) rows.push_back(row);
    }
    return std::ssize(rows) == size() ? std::vector<Index>() : rows;
  }

 private:
  /// Strata with too few groups to reach every fold count as one. Alone, each would go to the largest part.
  std::vector<Index> stratum_numbers() const {
    constexpr std::size_t kFewestGroups = 5;
    std::map<Stratum, std::unordered_set<Index>> firsts;
    for (const Index row : order_) {
      std::unordered_set<Index>& own = firsts[strata_[row]];
      if (own.size() < kFewestGroups)
        own.insert(groups_.members(row).empty() ? row : groups_.members(row)[0]);
    }
    std::map<Stratum, Index> known;
    std::vector<Index> numbers(part_.size());
    for (const Index row : order_) {
      if (firsts[strata_[row]].size() == kFewestGroups)
        numbers[row] = known.try_emplace(strata_[row], std::ssize(known) + 1).first->second;
    }
    return numbers;
  }

  void keep_every_class(std::vector<bool>& held) const {
    std::map<double, bool> kept;
    for (const Index row : order_) kept[targets_.values(row, 0)] |= !held[row];
    for (const Index row : order_) {
      if (std::exchange(kept[targets_.values(row, 0)], true)) continue;
      held[row] = false;
      for (const Index member : groups_.members(row)) held[member] = false;
    }
  }

  const Targets& targets_;
  GroupDealer groups_;
  std::vector<Stratum> strata_;
  std::vector<Index> order_;
  std::vector<Index> part_;
};

std::vector<Index> stratified_share(const Targets& targets, GroupDealer groups, double share, Index seed) {
  Random random(seed, "hold out");
  RowDeal deal(targets, std::move(groups), random);
  const Index size = deal.size();
  const Index count = std::min<Index>(std::llround(share * static_cast<double>(size)), size - 1);
  if (count <= 0) return {};
  const Index phase = random.below(size);
  for (Index i = 0; i < size; ++i) deal.give(i, 0);
  for (Index i = 0; i < count; ++i) deal.give((i * size + phase) / count, 1);
  const double held = static_cast<double>(count) / static_cast<double>(size);
  deal.mend_groups(std::array{1 - held, held}, random);
  return deal.held_out(1);
}

std::vector<std::vector<Index>> stratified_folds(const Targets& targets, Index count, Index seed) {
  Random random(seed, "folds");
  RowDeal deal(targets, GroupDealer(targets), random);
  for (Index i = 0; i < deal.size(); ++i) deal.give(i, i % count);
  deal.mend_groups(std::vector(count, 1 / static_cast<double>(count)), random);
  std::vector<std::vector<Index>> blocks;
  for (Index fold = 0; fold < count; ++fold) blocks.push_back(deal.held_out(fold));
  if (targets.group.empty()) return blocks;
  std::ranges::stable_sort(blocks, {}, [&](const std::vector<Index>& rows) {
    return std::pair(rows.empty(), std::abs(count * std::ssize(rows) - deal.size()));
  });
  return blocks;
}

}  // namespace

Split split_holding(const Targets& targets, std::vector<Index> held_out) {
  std::unordered_set<std::int32_t> groups;
  double start = std::nan("");
  for (const Index row : held_out) {
    if (!targets.group.empty() && targets.group[row] >= 0) groups.insert(targets.group[row]);
    if (!targets.time.empty()) start = std::fmin(start, targets.time[row]);
  }
  Split split{.held_out = std::move(held_out)};
  auto next = split.held_out.begin();
  for (Index row = 0; row < targets.rows(); ++row) {
    if (next != split.held_out.end() && *next == row) {
      ++next;
    } else if ((groups.empty() || !groups.contains(targets.group[row])) &&
               !(!targets.time.empty() && targets.time[row] >= start)) {
      split.kept.push_back(row);
    }
  }
  return split;
}

Split hold_out(const Targets& targets, double share, Index seed) {
  if (targets.time.empty())
    return split_holding(targets, stratified_share(targets, GroupDealer(targets), share, seed));
  return split_holding(targets,
                       share > 0 ? latest_rows(targets, share, 1, seed).front() : std::vector<Index>());
}

std::vector<Split> folds(const Targets& targets, Index count, Index seed) {
  // Fits on less than half of the rows would favour other settings than suit them all.
  constexpr double kTestedShare = 0.5;
  if (count < 1) return {};
  std::vector<Split> splits;
  for (std::vector<Index>& rows :
       targets.time.empty() ? stratified_folds(targets, count, seed)
                            : latest_rows(targets, kTestedShare / static_cast<double>(count), count, seed))
    splits.push_back(split_holding(targets, std::move(rows)));
  return splits;
}

Split thin_rows(const Targets& targets, double share, Index seed) {
  const Targets plain{.values = Matrix<double>(targets.rows(), 0)};
  return split_holding(plain, stratified_share(targets, GroupDealer(plain), share, seed));
}

std::vector<Index> labelled_sample(const Targets& targets, Index most, Index seed) {
  const std::vector<Index> rows = targets.labelled_rows();
  if (std::ssize(rows) <= most) return rows;
  std::vector<Index> sample =
      thin_rows(targets, static_cast<double>(most) / static_cast<double>(rows.size()), seed).held_out;
  return sample.empty() ? rows : sample;
}

}  // namespace ilsvm
