#include "data/group_dealer.hpp"

#include <map>
#include <unordered_map>

#include "data/splits.hpp"

namespace ilsvm {
namespace {

/// How many rows of each stratum a group has. The last entry stands for all of them.
using GroupProfile = std::vector<std::pair<Index, double>>;

GroupProfile profile_of(std::span<const Index> rows, std::span<const Index> stratum, Index all) {
  std::map<Index, double> counts{{all, static_cast<double>(rows.size())}};
  for (const Index row : rows) ++counts[stratum[row]];
  return {counts.begin(), counts.end()};
}

}  // namespace

GroupDealer::GroupDealer(const Targets& targets) {
  if (targets.group.empty()) return;
  std::unordered_map<std::int32_t, Index> places;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (targets.group[row] < 0 || !is_testable(targets, row)) continue;
    const auto [place, fresh] = places.try_emplace(targets.group[row], std::ssize(groups_));
    if (fresh) groups_.emplace_back();
    groups_[place->second].push_back(row);
  }
  std::erase_if(groups_, [](const std::vector<Index>& rows) { return rows.size() == 1; });
  group_of_.resize(targets.rows(), -1);
  for (Index group = 0; group < std::ssize(groups_); ++group) {
    for (const Index row : groups_[group]) group_of_[row] = group;
  }

  holds_class_.resize(groups_.size());
  if (targets.problem != Problem::multiclass) return;
  std::map<double, Index> only_group;
  for (const Index row : targets.labelled_rows()) {
    Index& group = only_group.try_emplace(targets.values(row, 0), group_of_[row]).first->second;
    if (group != group_of_[row]) group = -1;
  }
  for (const auto& [answer, group] : only_group) {
    if (group >= 0) holds_class_[group] = true;
  }
}

std::span<const Index> GroupDealer::members(Index row) const {
  if (empty() || group_of_[row] < 0) return {};
  return groups_[group_of_[row]];
}

/// Large groups come first, so that small ones can even out the parts. Their sizes are blurred, or every seed
/// would give unequal groups the same split.
std::vector<Index> GroupDealer::dealing_order(Random& random) const {
  std::vector<Index> order;
  std::vector<double> sizes;
  for (Index group = 0; group < std::ssize(groups_); ++group) {
    sizes.push_back(static_cast<double>(groups_[group].size()) * (1 + 2 * random.uniform()));
    if (!holds_class_[group]) order.push_back(group);
  }
  std::ranges::stable_sort(order, std::greater(), [&](Index group) { return sizes[group]; });
  return order;
}

void GroupDealer::deal(std::span<const double> shares, std::span<const Index> stratum, Random& random,
                       std::span<Index> part) const {
  if (empty()) return;
  const Index all = std::ranges::max(stratum) + 1;
  const std::vector<Index> order = dealing_order(random);
  std::vector<double> totals(all + 1);
  Matrix<double> dealt(std::ssize(shares), all + 1);
  for (Index row = 0; row < std::ssize(part); ++row) {
    const bool grouped = group_of_[row] >= 0;
    if (grouped) part[row] = kNoPart;
    if (grouped ? holds_class_[group_of_[row]] : part[row] == kNoPart) continue;
    for (const Index s : {stratum[row], all}) {
      ++totals[s];
      if (!grouped) ++dealt(part[row], s);
    }
  }

  std::vector<double> costs(shares.size());
  for (const Index group : order) {
    const GroupProfile profile = profile_of(groups_[group], stratum, all);
    // What the group adds to the chi-square between the parts' counts and their shares, up to a constant.
    for (Index p = 0; p < std::ssize(shares); ++p) {
      costs[p] = 0;
      for (const auto& [s, count] : profile) costs[p] += count * (2 * dealt(p, s) + count) / totals[s];
      costs[p] /= shares[p];
    }
    const Index best = std::ranges::min_element(costs) - costs.begin();
    for (const auto& [s, count] : profile) dealt(best, s) += count;
    for (const Index row : groups_[group]) part[row] = best;
  }
  fill_empty_parts(std::ssize(shares), order, part);
}

/// A part whose share is under half a group has got none.
void GroupDealer::fill_empty_parts(Index parts, std::span<const Index> order, std::span<Index> part) const {
  std::vector<Index> sizes(parts);
  for (const Index p : part) {
    if (p != kNoPart) ++sizes[p];
  }
  for (auto group = order.rbegin(); group != order.rend(); ++group) {
    const Index vacant = std::ranges::find(sizes, 0) - sizes.begin();
    if (vacant == parts) return;
    const std::vector<Index>& rows = groups_[*group];
    Index& giver = sizes[part[rows.front()]];
    if (giver == std::ssize(rows)) continue;
    giver -= std::ssize(rows);
    sizes[vacant] = std::ssize(rows);
    for (const Index row : rows) part[row] = vacant;
  }
}

}  // namespace ilsvm
