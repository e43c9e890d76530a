#include "explain/words.hpp"

#include <cmath>
#include <numeric>

#include "explain/condition.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm::explain {
namespace {

constexpr std::size_t kMostConditions = 3;
constexpr std::size_t kMostNamedLevels = 3;
constexpr Index kMostCandidates = 12;
constexpr std::size_t kMostAlone = 4;
// In shares of the feature's variance: what a further condition and a further word must gain, and what a
// rounder threshold may lose.
constexpr double kConditionGain = 0.03;
constexpr double kWordGain = 0.01;
constexpr double kRoundingLoss = 0.02;

/// Some rows: how many, and the sum of their standardised values.
struct Tally {
  double rows = 0;
  double sum = 0;

  Tally operator+(const Tally& other) const { return {rows + other.rows, sum + other.sum}; }
  Tally operator-(const Tally& other) const { return {rows - other.rows, sum - other.sum}; }
};

struct Fitted {
  Condition condition;
  double fit = 0;
};

using Orders = std::vector<std::vector<Index>>;

/// Looks for the rows in which some standardised values are high.
class WordSearch {
 public:
  WordSearch(std::span<const Variable> variables, const Orders& orders, std::vector<double> values)
      : variables_(variables),
        orders_(orders),
        values_(std::move(values)),
        rows_(static_cast<double>(values_.size())),
        fewest_rows_(std::max(3.0, 0.01 * rows_)) {}

  /// The best condition on each of the variables that do best, in that order.
  std::vector<Fitted> singles(std::span<const Variable* const> among) const {
    std::vector<Fitted> all;
    std::vector<double> fits;
    const std::vector<char> every = within({});
    for (const Variable* variable : among) fits.push_back(all.emplace_back(best_on(*variable, every)).fit);
    std::vector<Fitted> best;
    for (const Index v : greatest(fits, kMostCandidates)) {
      if (fits[v] > 0) best.push_back(all[v]);
    }
    return best;
  }

  /// Adds conditions while they pay, choosing the earlier ones again beside each.
  std::vector<Condition> conjunction(const std::vector<Fitted>& singles) const {
    if (singles.empty()) return {};
    std::vector<Condition> chosen{singles.front().condition};
    while (chosen.size() < kMostConditions) {
      const Fitted next = best_beside(chosen, singles);
      if (next.fit == 0) break;
      std::vector<Condition> longer = chosen;
      longer.push_back(next.condition);
      for (std::size_t i = 0; i + 1 < longer.size(); ++i) {
        std::vector<Condition> others = longer;
        others.erase(others.begin() + static_cast<Index>(i));
        if (const Fitted again = best_beside(others, singles); again.fit > fit(tally(longer)))
          longer[i] = again.condition;
      }
      if (fit(tally(longer)) < fit(tally(chosen)) + kConditionGain) break;
      chosen = longer;
    }
    return rounded(chosen);
  }

  std::vector<Condition> rounded(std::vector<Condition> conditions) const {
    for (Condition& condition : conditions) {
      if (!condition.threshold) continue;
      const double enough = (1 - kRoundingLoss) * fit(tally(conditions));
      std::vector<double> thresholds = condition.rounder_thresholds();
      thresholds.push_back(*condition.threshold);
      for (const double threshold : thresholds) {
        condition.threshold = threshold;
        if (fit(tally(conditions)) >= enough) break;
      }
    }
    std::ranges::stable_sort(conditions, {}, [](const Condition& one) {
      return std::tuple(one.variable->column, one.variable, one.negated);
    });
    return conditions;
  }

  Tally tally(const std::vector<Condition>& conditions) const {
    const std::vector<char> inside = within(conditions);
    Tally total;
    for (std::size_t row = 0; row < inside.size(); ++row) {
      if (inside[row]) total = total + Tally{1, values_[row]};
    }
    return total;
  }

  /// The squared correlation of the values with being among the rows, if they are higher there.
  double fit(const Tally& part) const {
    if (part.sum <= 0 || part.rows < fewest_rows_ || rows_ - part.rows < fewest_rows_) return 0;
    return part.sum * part.sum / (part.rows * (rows_ - part.rows));
  }

 private:
  std::vector<char> within(const std::vector<Condition>& conditions) const {
    std::vector<char> inside(values_.size(), 1);
    for (const Condition& condition : conditions)
      std::ranges::transform(inside, condition.holds(), inside.begin(), std::logical_and());
    return inside;
  }

  Fitted best_beside(const std::vector<Condition>& others, const std::vector<Fitted>& candidates) const {
    const std::vector<char> inside = within(others);
    Fitted best;
    for (const Fitted& candidate : candidates) {
      const Variable* variable = candidate.condition.variable;
      // A second condition would only lengthen a list of levels.
      if (variable->kind == Variable::Kind::levels &&
          std::ranges::contains(others, variable, &Condition::variable))
        continue;
      Fitted own = best_on(*variable, inside);
      if (own.fit > best.fit) best = std::move(own);
    }
    return best;
  }

  Fitted best_on(const Variable& variable, const std::vector<char>& inside) const {
    // The rows inside, by distinct value.
    std::vector<std::pair<float, Tally>> steps;
    const std::vector<Index>& order = orders_[&variable - variables_.data()];
    steps.reserve(order.size());
    Tally known;
    for (const Index row : order) {
      if (!inside[row]) continue;
      if (steps.empty() || steps.back().first != variable.values[row])
        steps.emplace_back(variable.values[row], Tally());
      steps.back().second = steps.back().second + Tally{1, values_[row]};
      known = known + Tally{1, values_[row]};
    }
    Tally gaps;
    for (std::size_t row = 0; order.size() < inside.size() && row < inside.size(); ++row) {
      if (inside[row] && std::isnan(variable.values[row])) gaps = gaps + Tally{1, values_[row]};
    }
    Fitted best;
    const auto offer = [&](const Tally& part, std::size_t words, const auto& make) {
      const double worth = fit(part) - kWordGain * static_cast<double>(words);
      if (worth > best.fit + 1e-9) best = {make(), worth};
    };
    if (gaps.rows >= fewest_rows_) {
      offer(gaps, 0, [&] { return Condition{.variable = &variable, .gaps = true}; });
      offer(known, 0, [&] { return Condition{.variable = &variable, .negated = true}; });
    }
    for (const bool negated : {false, true}) {
      // Offers a condition whose plain form holds for `part`, without the gaps and with them.
      const auto offer_both = [&](const Tally& part, std::size_t words, std::optional<double> threshold,
                                  const std::vector<float>& levels) {
        const bool unspoken = negated && !threshold;  // "is not red" holds for a gap
        for (const bool with_gaps : {unspoken, !unspoken}) {
          if (with_gaps != unspoken && gaps.rows == 0) continue;
          offer((negated ? known - part : part) + (with_gaps ? gaps : Tally()),
                words + (with_gaps != unspoken ? 1 : 0),
                [&] { return Condition{&variable, threshold, levels, negated, with_gaps}; });
        }
      };
      if (variable.kind == Variable::Kind::levels) {
        scan_levels(steps, negated, offer_both);
        continue;
      }
      Tally above = known;
      for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
        above = above - steps[i].second;
        offer_both(above, 0,
                   variable.source.origin + std::midpoint<double>(steps[i].first, steps[i + 1].first), {});
      }
    }
    return best;
  }

  /// Offers the few levels with the highest values or, to be left out, the lowest. Rare ones are never named.
  void scan_levels(std::vector<std::pair<float, Tally>> steps, bool negated, const auto& offer) const {
    std::erase_if(steps, [&](const auto& step) { return step.second.rows < fewest_rows_; });
    std::ranges::stable_sort(steps, {}, [&](const auto& step) {
      return (negated ? 1 : -1) * step.second.sum / std::sqrt(step.second.rows);
    });
    std::vector<float> levels;
    Tally part;
    for (std::size_t i = 0; i < std::min(steps.size(), kMostNamedLevels); ++i) {
      levels.insert(std::ranges::lower_bound(levels, steps[i].first), steps[i].first);
      part = part + steps[i].second;
      offer(part, i, std::nullopt, levels);
    }
  }

  std::span<const Variable> variables_;
  const Orders& orders_;
  std::vector<double> values_;
  double rows_;
  double fewest_rows_;
};

/// Empty for a constant feature.
std::vector<double> standardised(ConstView features, Index feature, double sign) {
  std::vector<double> values;
  for (Index row = 0; row < features.rows; ++row) values.push_back(features(row, feature));
  if (values.empty() || std::ranges::min(values) == std::ranges::max(values)) return {};
  const auto rows = static_cast<double>(features.rows);
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / rows;
  for (double& value : values) value -= mean;
  const double deviation =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / rows);
  for (double& value : values) value *= sign / deviation;
  return values;
}

Words describe_feature(std::span<const Variable> variables, const Orders& orders, ConstView features,
                       Index feature) {
  std::vector<const Variable*> among;
  for (const Variable& variable : variables) among.push_back(&variable);
  Words words;
  for (const bool high : {true, false}) {
    std::vector<double> values = standardised(features, feature, high ? 1 : -1);
    if (values.empty()) break;
    const WordSearch search(variables, orders, std::move(values));
    const std::vector<Fitted> singles = search.singles(among);
    // What sets the high rows apart also sets the low ones apart.
    among.clear();
    for (const Fitted& single : singles) among.push_back(single.condition.variable);
    for (std::size_t i = 0; high && i < std::min(singles.size(), kMostAlone); ++i) {
      if (singles[i].fit > singles[0].fit / 10)
        words.alone.push_back(search.rounded({singles[i].condition})[0].text());
    }
    const std::vector<Condition> conditions = search.conjunction(singles);
    const Tally part = search.tally(conditions);
    // Saying where a feature is off must be clearly better than saying where it is on.
    if (search.fit(part) <= words.fit + (high ? 0 : kConditionGain)) continue;
    words = {conjunction_text(conditions), high, search.fit(part),
             part.rows / static_cast<double>(features.rows), words.alone};
  }
  return words;
}

}  // namespace

std::vector<Words> describe_features(std::span<const Variable> variables, ConstView features) {
  Orders orders(variables.size());
  parallel_for(std::ssize(variables), [&](Index v) { orders[v] = variables[v].sorted_rows(); });
  std::vector<Words> words(features.cols);
  parallel_for(features.cols, [&](Index k) { words[k] = describe_feature(variables, orders, features, k); });
  return words;
}

}  // namespace ilsvm::explain
