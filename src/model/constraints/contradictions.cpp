#include "model/constraints/contradictions.hpp"

#include <map>

#include "model/constraints/bounds.hpp"
#include "model/constraints/columns.hpp"
#include "regbayes/constraints/conflicts.hpp"

namespace ilsvm {
namespace {

/// Slopes in one input are taken at rows of their own, so only their ranges can be compared.
void refuse_opposed_slopes(const Knowledge& knowledge, const Dataset& data,
                           std::span<const ConstraintOptions> all, std::span<const Index> same_input) {
  struct SlopeRange {
    Index side;
    Index column;
    double least;
    double most;
  };
  // Each pair of rows has the same bounds, so the first speaks for all.
  const auto ranges = [&](const Condition& condition) {
    std::vector<SlopeRange> found;
    for (Index j = condition.sides.begin; j < condition.sides.end; ++j) {
      const Side& side = knowledge.sides[j];
      if (side.cell - condition.cells.begin >= condition.width()) continue;
      const auto [column, factor] = free_column(knowledge, condition, side.cell - condition.cells.begin);
      const double target = factor * side.target;
      found.push_back({j, column, side.is_equality || factor * side.sign > 0 ? target : -HUGE_VAL,
                       side.is_equality || factor * side.sign < 0 ? target : HUGE_VAL});
    }
    return found;
  };
  for (const Index a : same_input) {
    for (const Index b : same_input) {
      std::vector<Index> both;
      std::ranges::set_intersection(chosen_rows(data, all[a], PosedOn::training),
                                    chosen_rows(data, all[b], PosedOn::training), std::back_inserter(both));
      if (both.empty()) continue;
      for (const SlopeRange& lower : ranges(knowledge.conditions[a])) {
        for (const SlopeRange& upper : ranges(knowledge.conditions[b])) {
          if (lower.column == upper.column && lower.least > upper.most)
            refuse_unmet(knowledge, std::array{lower.side, upper.side}, kAnyModel);
        }
      }
    }
  }
}

}  // namespace

void refuse_contradictions(const Knowledge& knowledge, const Dataset& data,
                           std::span<const ConstraintOptions> all) {
  std::map<std::tuple<std::string, Index, std::vector<Index>>, std::vector<Index>> alike;
  for (Index c = 0; c < std::ssize(all); ++c) {
    const Condition& condition = knowledge.conditions[c];
    if (!condition.hard()) continue;
    alike[{all[c].of, condition.everywhere() ? find_number_input(data.schema, all[c].input) : -1,
           condition.traits.per_column ? std::vector<Index>() : condition.columns}]
        .push_back(c);
  }
  for (const auto& [key, conditions] : alike) {
    if (std::get<1>(key) >= 0) {
      refuse_opposed_slopes(knowledge, data, all, conditions);
    } else {
      refuse_conflicts(knowledge, conditions,
                       is_share_of_classes(all[conditions[0]], data.schema) ? data.targets.classes : 0);
    }
  }
}

}  // namespace ilsvm
