#include "regbayes/constraints/knowledge.hpp"

#include <fmt/format.h>

#include <numeric>
#include <ranges>
#include <set>

#include "data/names.hpp"
#include "numeric/parallel.hpp"
#include "regbayes/constraints/reading.hpp"

namespace ilsvm {

const Knowledge& Knowledge::none() {
  static const Knowledge kNone;
  return kNone;
}

bool Knowledge::reads_scores() const {
  return std::ranges::any_of(conditions, [](const Condition& one) { return one.traits.scores; });
}

bool Knowledge::reads_features() const {
  return std::ranges::any_of(conditions, [](const Condition& one) { return one.traits.features; });
}

Penalty Knowledge::penalty(Index side) const {
  const Condition& condition = condition_of(side);
  return {condition.loss.get(), condition.C, sides[side].is_equality, sides[side].unit};
}

Index Knowledge::taught_rows() const {
  std::vector<bool> pinned(cell_count());
  for (const Side& side : sides) pinned[side.cell] = conditions[side.condition].teaches;
  std::vector<bool> taught(training_rows());
  for (const Condition& condition : conditions) {
    for (Index cell = condition.cells.begin; cell < condition.cells.end; ++cell) {
      if (!pinned[cell]) continue;
      for (const Item& item : condition.group(condition.group_of(cell)))
        taught[item.row] = !targets.labelled(item.row);
    }
  }
  return std::ranges::count(pinned, true) > std::ssize(targets.labelled_rows())
             ? std::ranges::count(taught, true)
             : 0;
}

std::vector<double> Knowledge::cells(const Outputs& outputs) const {
  std::vector<double> all(cell_count(), std::nan(""));
  for (const Condition& condition : conditions) {
    if ((condition.traits.scores && outputs.scores.rows == 0) ||
        (condition.traits.features && outputs.features.rows == 0))
      continue;
    const std::span<const Item> items = condition.items;
    Matrix<double> values(std::ssize(items), condition.width());
    parallel_blocks(values.rows(), 2048, [&](Range block) {
      Reading(*this, condition, items.subspan(block.begin, block.size()), outputs)
          .write_values(0, values.view().row_block(block));
    });
    for (Index g = 0; g < condition.groups(); ++g) {
      write_means(condition.group(g), values.view().row_block({condition.starts[g], condition.starts[g + 1]}),
                  condition.factor(g),
                  std::span(all).subspan(condition.cells.begin + g * values.cols(), values.cols()));
    }
  }
  return all;
}

std::vector<double> Knowledge::duals_on_cells(std::span<const double> duals) const {
  std::vector<double> sums(cell_count());
  for (std::size_t j = 0; j < sides.size(); ++j) {
    sums[sides[j].cell] += sides[j].sign * duals[j];
    if (sides[j].other >= 0) sums[sides[j].other] -= sides[j].sign * duals[j];
  }
  return sums;
}

std::vector<Index> Knowledge::used_rows() const {
  std::vector<bool> used(targets.rows());
  for (const Condition& condition : conditions) {
    for (const Item& item : condition.items)
      used[item.row] = used[item.partner < 0 ? item.row : item.partner] = true;
  }
  std::vector<Index> rows;
  for (Index row = 0; row < training_rows(); ++row) {
    if (used[row]) rows.push_back(row);
  }
  return rows;
}

Knowledge Knowledge::select(std::span<const Index> rows) const {
  if (empty()) return {};
  std::vector<Index> kept(rows.begin(), rows.end());
  for (Index probe = training_rows(); probe < targets.rows(); ++probe) kept.push_back(probe);
  std::vector<Index> place(targets.rows(), -1);
  for (Index i = 0; i < std::ssize(kept); ++i) place[kept[i]] = i;

  Knowledge part{conditions, sides, probes, targets.select(kept), units};
  for (std::size_t c = 0; c < conditions.size(); ++c) {
    Condition& own = part.conditions[c];
    own.items.clear();
    for (Index g = 0; g < own.groups(); ++g) {
      for (const auto& [row, partner, weight] : conditions[c].group(g)) {
        if (place[row] >= 0 && (partner < 0 || place[partner] >= 0))
          own.items.push_back({place[row], partner < 0 ? -1 : place[partner], weight});
      }
      own.starts[g + 1] = std::ssize(own.items);
    }
  }
  return part;
}

Knowledge Knowledge::without(bool (*dropped)(const Condition&)) const {
  Knowledge part = *this;
  for (Condition& condition : part.conditions | std::views::filter(dropped)) {
    condition.items.clear();
    std::ranges::fill(condition.starts, 0);
  }
  return part;
}

Knowledge Knowledge::thinned(Index most) const {
  if (empty()) return {};
  std::vector<Index> rows(training_rows());
  std::ranges::iota(rows, 0);
  Knowledge part{conditions, sides, {}, targets.select(rows), units};
  for (std::size_t c = 0; c < conditions.size(); ++c) {
    Condition& own = part.conditions[c];
    own.items.clear();
    for (Index g = 0; g < own.groups(); ++g) {
      const std::span<const Item> all = conditions[c].group(g);
      const Index count = own.everywhere() ? 0 : std::min(std::ssize(all), block_count(most, own.groups()));
      for (Index i = 0; i < count; ++i) own.items.push_back(all[i * std::ssize(all) / count]);
      own.starts[g + 1] = std::ssize(own.items);
    }
  }
  return part;
}

Knowledge Knowledge::scaled(double factor) const {
  Knowledge copy = *this;
  for (Condition& condition : copy.conditions) condition.C *= factor;
  return copy;
}

void refuse_unmet(const Knowledge& knowledge, std::span<const Index> sides, std::string_view what) {
  std::set<std::string> names;
  for (const Index side : sides) names.insert("constraint " + in_quotes(knowledge.condition_of(side).name));
  throw InfeasibleError(fmt::format("{} meet {}{}; loosen a bound, or soften it with `loss`", what,
                                    fmt::join(names, " and "), names.size() > 1 ? " together" : ""));
}

}  // namespace ilsvm
