#include "experiment/constraint_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "experiment/constraint_words.hpp"
#include "model/constraints/columns.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostConstraintCells = 500;

/// Each cell's own number in a Limit, or NaN.
std::vector<double> limits_by_cell(const Limit& limit, bool grouped,
                                   std::span<const ConstraintValue::Cell> cells) {
  // Each entry's names, spelt as the cells spell them.
  std::vector<std::vector<std::string>> keys(limit.entries.size());
  for (std::size_t depth = 0; depth < (grouped ? 2U : 1U); ++depth) {
    std::set<std::string> distinct;
    for (const ConstraintValue::Cell& cell : cells)
      distinct.insert(grouped && depth == 0 ? cell.group : cell.output);
    const std::vector<std::string> known(distinct.begin(), distinct.end());
    std::vector<std::string> wanted;
    for (const auto& [names, value] : limit.entries)
      wanted.push_back(depth < names.size() ? names[depth] : "");
    const std::vector<Index> places = places_among(known, wanted);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (depth < limit.entries[i].names.size())
        keys[i].push_back(places[i] < 0 ? wanted[i] : known[places[i]]);
    }
  }
  std::map<std::vector<std::string>, double> by_key;
  for (std::size_t i = 0; i < keys.size(); ++i) by_key[keys[i]] = limit.entries[i].value;
  std::vector<double> values;
  for (const ConstraintValue::Cell& cell : cells) {
    auto key = grouped ? std::vector{cell.group, cell.output} : std::vector{cell.output};
    while (!key.empty() && !by_key.contains(key)) key.pop_back();
    values.push_back(by_key.contains(key) ? by_key.at(key) : std::nan(""));
  }
  return values;
}

struct BoundedCell {
  const ConstraintValue::Cell* cell;
  double least;
  double most;
  double excess = -HUGE_VAL;  ///< how far it is beyond a bound, and so negative within them
};

std::vector<BoundedCell> bounded_cells(const ConstraintOptions& constraint, const ConstraintValue& value) {
  const bool grouped = !constraint.by.empty();
  const auto least =
      limits_by_cell(constraint.equals ? constraint.equals : constraint.at_least, grouped, value.cells);
  const auto most = constraint.equals ? least : limits_by_cell(constraint.at_most, grouped, value.cells);
  std::map<std::string, std::pair<double, double>> ranges;
  for (const ConstraintValue::Cell& cell : value.cells) {
    auto& [low, high] = ranges.try_emplace(cell.output, cell.value, cell.value).first->second;
    low = std::fmin(low, cell.value);
    high = std::fmax(high, cell.value);
  }
  std::vector<BoundedCell> cells;
  for (const ConstraintValue::Cell& cell : value.cells) {
    BoundedCell& own = cells.emplace_back(BoundedCell{&cell, least[cells.size()], most[cells.size()]});
    const auto [low, high] = ranges.at(cell.output);
    const double apart =
        std::abs(cell.value - std::midpoint(low, high)) - constraint.gap_at_most.value_or(std::nan("")) / 2;
    for (const double excess : {own.least - cell.value, cell.value - own.most, apart})
      own.excess = std::fmax(own.excess, excess);
  }
  return cells;
}

/// All of few. Of many, the worst and then an even spread of the others, from worse to better.
std::vector<BoundedCell> listed_cells(std::vector<BoundedCell> cells) {
  if (std::ssize(cells) <= kFewConstraintCells) return cells;
  std::ranges::stable_sort(cells, std::greater(), &BoundedCell::excess);
  if (std::ssize(cells) <= kMostConstraintCells) return cells;
  const Index others = std::ssize(cells) - kFewConstraintCells;
  constexpr Index kRoom = kMostConstraintCells - kFewConstraintCells;
  for (Index i = 0; i < kRoom; ++i)
    cells[kFewConstraintCells + i] = cells[kFewConstraintCells + i * (others - 1) / (kRoom - 1)];
  cells.resize(kMostConstraintCells);
  return cells;
}

Value cells_to_value(const ConstraintOptions& constraint, const ConstraintValue& value) {
  Value list = Value::list();
  for (const BoundedCell& bounded : listed_cells(bounded_cells(constraint, value))) {
    const ConstraintValue::Cell& cell = *bounded.cell;
    Value item = Value::map();
    if (!constraint.by.empty()) item.set("group", cell.group);
    if (!cell.output.empty()) item.set("class", cell.output);
    item.set("rows", cell.rows);
    item.set("value", cell.value);
    if (!std::isnan(bounded.least)) item.set("at_least", bounded.least);
    if (!std::isnan(bounded.most)) item.set("at_most", bounded.most);
    item.set("miss", cell.miss);
    list.append(std::move(item));
  }
  return list;
}

}  // namespace

ConstraintValue measure_or_warn(const Model& model, const Dataset& data, const ConstraintOptions& constraint,
                                const MessageSink& warn) {
  try {
    return measure_constraints(model, data, std::span(&constraint, 1)).front();
  } catch (const InputError& error) {
    warn(fmt::format("{}; it has no value on these rows", error.what()));
    return {.name = constraint.name};
  }
}

Value to_value(const ConstraintOptions& constraint, const ConstraintValue& value, bool with_cells) {
  if (std::isnan(value.value)) return {};
  Value result = Value::map({{"value", value.value},
                             {"met", value.met},
                             {"miss", value.miss},
                             {"broken", value.broken},
                             {"rows", value.rows},
                             {"cell_count", value.cells.size()}});
  if (with_cells) result.set("cells", cells_to_value(constraint, value));
  return result;
}

Value constraints_to_value(std::span<const ConstraintOptions> constraints,
                           std::span<const ConstraintOutcome> outcomes,
                           std::span<const ConstraintValue> test) {
  Value results = Value::map();
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const ConstraintOptions& constraint = constraints[i];
    const ConstraintValue& train = outcomes[i].train;
    const ConstraintValue& tested = test[i];
    results.set(constraint.name,
                Value::map({{"train", train.value},
                            {"test", tested.value},
                            {"dual", outcomes[i].dual + 0.0},  // never -0
                            {"met", train.met},
                            {"hard", constraint.loss.empty()},
                            {"bound", bound_words(constraint)},
                            {"details", Value::map({{"train", to_value(constraint, train)},
                                                    {"test", to_value(constraint, tested)}})}}));
  }
  return results;
}

std::span<const Value::Entry> constraint_results(const Value& metrics) {
  const Value* results = metrics.find("constraints");
  return results == nullptr ? std::span<const Value::Entry>() : results->entries();
}

bool is_unmet(const Value& result) { return result.at("hard").flag() && !result.at("met").flag(); }

std::string standing_words(const Value& result) {
  if (result.at("met").flag()) return "met";
  const Value& train = result.at("details").at("train");
  const std::optional<double> miss = train.is_map() ? train.at("miss").as_number() : std::nullopt;
  return (is_unmet(result) ? "UNMET" : "missed") + (miss ? fmt::format(" by {:.3g}", *miss) : "");
}

}  // namespace ilsvm
