#include "data/counters.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace ilsvm {
namespace {

constexpr Index kFewestCountedRows = 16;

/// Past 2^24, single precision rounds neighbouring whole numbers to one.
bool is_rounded_tie(double now, double last) { return now == last && std::abs(now) >= 0x1p24; }

/// 1 or -1 if nine steps in ten go that way, in the whole and in each longer beginning. Otherwise 0.
int count_direction(Index rows, const std::function<double(Index)>& value) {
  Index present = 0;
  Index steps = 0;
  Index up = 0;
  Index down = 0;
  double last = std::nan("");
  for (Index row = 0; row < rows; ++row) {
    const double now = value(row);
    present += std::isnan(now) ? 0 : 1;
    if (std::isnan(now) || is_rounded_tie(now, last)) continue;
    steps += std::isnan(last) ? 0 : 1;
    up += now > last ? 1 : 0;
    down += now < last ? 1 : 0;
    last = now;
    if (steps - std::max(up, down) > 8 + steps / 4) return 0;
  }
  if (steps + 1 < kFewestCountedRows || 2 * present < rows || 10 * std::max(up, down) < 9 * steps) return 0;
  return up > down ? 1 : -1;
}

/// The length of the longest increasing subsequence, by patience sorting.
Index longest_rise(std::span<const double> values) {
  std::vector<double> ends;
  for (const double value : values) {
    if (ends.empty() || value > ends.back()) {
      ends.push_back(value);
    } else {
      *std::ranges::lower_bound(ends, value) = value;
    }
  }
  return std::ssize(ends);
}

/// Whether a third of the steps are of one size, to within the rounding of the values.
bool has_usual_step(std::span<const double> values) {
  std::vector<double> steps(values.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = values[i + 1] - values[i];
  const auto quartile = steps.begin() + std::ssize(steps) / 4;
  std::ranges::nth_element(steps, quartile);
  const double usual = *quartile;
  const auto is_usual = [usual](double step) { return std::abs(step - usual) <= 0.02 * usual; };
  return 3 * std::ranges::count_if(steps, is_usual) >= std::ssize(steps);
}

/// One target in the order of the rows, with the counting column beside it.
struct TargetSeries {
  std::vector<double> answers;
  std::vector<double> counts;
};

/// How a sequence of classes differs from a shuffled one.
struct ClassOrder {
  double changes = 0;   ///< between neighbours
  double expected = 0;  ///< changes, after shuffling
  double classes = 0;
  double rows = 0;
  double drift = 0;  ///< the largest z-score of a class's mean place

  explicit ClassOrder(std::span<const double> answers) {
    struct Places {
      double count = 0;
      double sum = 0;
    };
    std::map<double, Places> places;
    const auto n = static_cast<double>(answers.size());
    for (std::size_t i = 0; i < answers.size(); ++i) {
      Places& own = places[answers[i]];
      ++own.count;
      own.sum += static_cast<double>(i) - (n - 1) / 2;
      changes += i > 0 && answers[i] != answers[i - 1] ? 1 : 0;
    }
    rows = n;
    classes = static_cast<double>(places.size());
    for (const auto& [answer, own] : places) {
      expected += own.count * (n - own.count) / n;
      // Wilcoxon's rank sum has the variance m (n - m) (n + 1) / 12.
      const double variance = own.count * (n - own.count) * (n + 1) / 12;
      if (variance > 0) drift = std::max(drift, std::abs(own.sum) / std::sqrt(variance));
    }
  }

  /// Sorting leaves classes - 1 changes. A fifth of the further ones allow for joined files and wrong labels.
  bool in_blocks() const {
    const double further = expected - (classes - 1);
    return further >= 4 && changes - (classes - 1) <= further / 5;
  }
  /// Many files are a little in order, as their rows were gathered. A time accounts for a twentieth of some
  /// class's variance, z^2 / n, or makes neighbours differ half as often. The bound on chance grows as the
  /// largest of so many z-scores does.
  bool follows_order(double outputs) const {
    const double chance = 4 + 2 * std::log(outputs * std::max(classes - 1, 1.0));
    return drift * drift > std::max(chance, rows / 20) ||
           expected - changes > std::max(std::sqrt(chance * expected / 2), expected / 2);
  }
};

/// Whether the values are in order, within each of `blocks` parts, apart from one in a hundred.
bool is_sorted_series(std::span<const double> values, Index blocks) {
  Index up = 0;
  Index down = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    up += values[i] > values[i - 1] ? 1 : 0;
    down += values[i] < values[i - 1] ? 1 : 0;
  }
  const Index against = std::min(up, down);
  return against <= blocks + std::ssize(values) / 100 && 4 * against < std::max(up, down);
}

/// Whether the answers are a smooth function of the counts, and not a sorted sample. The spacings of a sorted
/// sample are independent and exponential, so |s - s'| / (s + s') of neighbouring slopes has the mean 1/2.
bool is_smooth_series(const TargetSeries& series) {
  const auto& [y, x] = series;
  const auto slope = [&y = y, &x = x](std::size_t i) {
    return std::abs((y[i] - y[i - 1]) / (x[i] - x[i - 1]));
  };
  double roughness = 0;
  for (std::size_t i = 2; i < y.size(); ++i) {
    const double contrast = std::abs(slope(i) - slope(i - 1)) / (slope(i) + slope(i - 1));
    roughness += std::isnan(contrast) ? 1 : contrast;
  }
  const auto count = static_cast<double>(y.size() - 2);
  return roughness / count < std::min(0.38, 0.46 - 1 / std::sqrt(count));
}

/// Each value's quarter of the distribution, which no wild value can move.
std::vector<double> quarters_of(std::vector<double> values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (double& value : values) {
    const Index quarter = 4 * (std::ranges::lower_bound(sorted, value) - sorted.begin()) / std::ssize(sorted);
    value = static_cast<double>(quarter);
  }
  return values;
}

}  // namespace

Counting find_counting(Index rows, const std::function<double(Index)>& value) {
  const int direction = count_direction(rows, value);
  if (direction == 0) return {};
  std::vector<double> values;
  for (Index row = 0; row < rows; ++row) {
    if (const double now = value(row); !std::isnan(now)) values.push_back(direction * now);
  }
  values.erase(std::unique(values.begin(), values.end(), is_rounded_tie), values.end());
  const bool even = has_usual_step(values);
  const bool whole = std::ranges::all_of(values, [](double number) { return number == std::floor(number); });
  return {.monotone = (even || whole) && 10 * longest_rise(values) >= 9 * std::ssize(values), .even = even};
}

CounterRole counter_role(std::span<const double> column, const Targets& targets) {
  const Counting counting = find_counting(std::ssize(column), [&](Index row) { return column[row]; });
  if (!counting) return CounterRole::none;
  const Index outputs = targets.values.cols();
  const bool amounts = targets.problem == Problem::regression;
  bool connected = false;
  bool smooth = false;
  for (Index j = 0; j < outputs; ++j) {
    TargetSeries series;
    for (Index row = 0; row < targets.rows(); ++row) {
      if (std::isnan(targets.values(row, j)) || std::isnan(column[row])) continue;
      series.answers.push_back(targets.values(row, j));
      series.counts.push_back(column[row]);
    }
    if (series.answers.size() < kFewestCountedRows / 2) continue;
    const ClassOrder order(amounts ? quarters_of(series.answers) : series.answers);
    if (amounts ? is_sorted_series(series.answers, std::max<Index>(targets.tasks, 1)) : order.in_blocks()) {
      if (!amounts || !is_smooth_series(series)) return CounterRole::leak;
      smooth = true;
    }
    connected = connected || order.follows_order(static_cast<double>(outputs));
  }
  if (smooth || !counting.monotone || !counting.even) return CounterRole::none;
  return connected ? CounterRole::trend : CounterRole::unconnected;
}

std::vector<std::pair<Index, Counting>> counting_inputs(const Rows& rows) {
  std::vector<std::pair<Index, Counting>> found;
  if (rows.rows() < kFewestCountedRows) return found;
  const RowEntries middle = rows.row(rows.rows() / 2);  // it stores any input that counts
  for (Index k = 0; k < std::ssize(middle.values); ++k) {
    const Index j = rows.sparse() ? middle.columns[k] : k;
    const Counting counting = find_counting(rows.rows(), [&](Index i) { return input_value(rows, i, j); });
    if (counting) found.emplace_back(j, counting);
  }
  return found;
}

float input_value(const Rows& rows, Index row, Index input) {
  const RowEntries entries = rows.row(row);
  if (!rows.sparse()) return entries.values[input];
  const auto place = std::ranges::lower_bound(entries.columns, input);
  return place != entries.columns.end() && *place == input ? entries.values[place - entries.columns.begin()]
                                                           : 0;
}

}  // namespace ilsvm
