#include "data/counters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace ilsvm {
namespace {

constexpr Index kFewestCountedRows = 16;

constexpr Index kFewestCountedValues = 4;

/// 1 or -1 if nine changes in ten go that way, in the whole and in each longer beginning. Otherwise 0.
int count_direction(Index rows, const std::function<double(Index)>& value) {
  Index present = 0;
  Index up = 0;
  Index down = 0;
  Index run = 0;
  double last = std::nan("");
  for (Index row = 0; row < rows; ++row) {
    const double now = value(row);
    if (std::isnan(now)) continue;
    ++present;
    up += now > last ? 1 : 0;
    down += now < last ? 1 : 0;
    run = now == last ? run + 1 : 1;
    last = now;
    const Index strays = present > 2 * (up + down) ? 1 : 8;  // few, so as to give up soon on rare words
    if (std::min(up, down) > strays + (up + down) / 4 || 3 * run > rows) return 0;
  }
  if (present < kFewestCountedRows || 2 * present < rows || up + down + 1 < kFewestCountedValues) return 0;
  if (10 * std::min(up, down) > up + down) return 0;
  return up > down ? 1 : -1;
}

double quantile_of(std::vector<double> values, double share) {
  const auto place = values.begin() + static_cast<Index>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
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

/// Whether each value comes about as often, as in 1, 1, 2, 2, though some rows are held out. The ties of a
/// sample are Poisson counts, whose variance is no less than their mean.
bool repeats_evenly(std::span<const double> ties) {
  const auto count = static_cast<double>(ties.size());
  const double mean = std::reduce(ties.begin(), ties.end()) / count;
  const double variance =
      std::inner_product(ties.begin(), ties.end(), ties.begin(), 0.0) / count - mean * mean;
  return std::ssize(ties) >= kFewestCountedRows && 2 * variance <= mean;
}

/// Whether the steps of one fifth are longer than another's by more than chance, as in the tails of a sorted
/// sample. The longest are clipped, since identifiers jump.
bool varies_in_density(const std::vector<double>& steps) {
  constexpr std::size_t kParts = 5;
  const double longest = quantile_of(steps, 0.98);
  const std::size_t each = steps.size() / kParts;
  std::vector<double> spans(kParts);
  for (std::size_t i = 0; i < kParts * each; ++i) spans[i / each] += std::min(std::abs(steps[i]), longest);
  // The logarithm of a span has the variance 1 / each, and five normal values seldom range over 4.6.
  const double chance = std::exp(4.6 / std::sqrt(static_cast<double>(each)));
  return std::ranges::max(spans) > std::max(2.0, chance) * std::ranges::min(spans);
}

/// Clocks count days or seconds from long ago, so the range of timestamps is tiny beside their size.
bool looks_like_timestamps(const std::vector<double>& values) {
  const double low = quantile_of(values, 0.05);
  return std::abs(low) > 1e4 && 20 * (quantile_of(values, 0.95) - low) < std::abs(low);
}

bool looks_like_years(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value >= 1700 && value <= 2100; });
}

/// One target in the order of the rows, with the counting column beside it.
struct TargetSeries {
  std::vector<double> answers;
  std::vector<double> counts;

  TargetSeries(std::span<const double> column, const Targets& targets, Index output) {
    for (Index row = 0; row < targets.rows(); ++row) {
      if (std::isnan(targets.values(row, output)) || std::isnan(column[row])) continue;
      answers.push_back(targets.values(row, output));
      counts.push_back(column[row]);
    }
  }
};

/// A class's rows: how many, and the sum of their places from the middle.
struct Places {
  double count = 0;
  double sum = 0;
};

/// Where the classes would meet if they were sorted by their mean places.
std::vector<double> class_borders(const std::map<double, Places>& places) {
  std::multimap<double, double> counts;
  for (const auto& [answer, own] : places) counts.emplace(own.sum / own.count, own.count);
  std::vector<double> borders;
  double end = 0;
  for (const auto& [place, count] : counts) borders.push_back(end += count);
  borders.pop_back();
  return borders;
}

/// How many answers are not what they would be if the classes were sorted by their mean places.
double count_misplaced(std::span<const double> answers, const std::map<double, Places>& places) {
  std::multimap<double, double> classes;
  for (const auto& [answer, own] : places) classes.emplace(own.sum / own.count, answer);
  double misplaced = 0;
  for (const auto& [place, answer] : classes) {
    const auto block = answers.first(static_cast<std::size_t>(places.at(answer).count));
    misplaced += static_cast<double>(std::ssize(block) - std::ranges::count(block, answer));
    answers = answers.subspan(block.size());
  }
  return misplaced;
}

/// How a sequence of classes differs from a shuffled one.
struct ClassOrder {
  double changes = 0;   ///< between neighbours
  double expected = 0;  ///< changes, after shuffling
  double classes = 0;
  double rows = 0;
  double drift = 0;   ///< the largest z-score of a class's mean place
  double spread = 0;  ///< the changes' distances from where sorting would put them, in units of a row's mean
  double misplaced = 0;  ///< rows, of which shuffling too would leave about `expected`

  explicit ClassOrder(std::span<const double> answers) {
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
    if (!in_blocks()) return;
    misplaced = count_misplaced(answers, places);
    const std::vector<double> borders = class_borders(places);
    double all = 0;
    for (std::size_t i = 1, nearest = 0; i < answers.size(); ++i) {
      const auto distance = [&](std::size_t k) { return std::abs(static_cast<double>(i) - borders[k]); };
      if (nearest + 1 < borders.size() && distance(nearest + 1) < distance(nearest)) ++nearest;
      all += distance(nearest);
      spread += answers[i] != answers[i - 1] ? distance(nearest) : 0;
    }
    spread *= n / all;
  }

  /// Sorting leaves classes - 1 changes. A fifth of the further ones allow for joined files and wrong labels.
  bool in_blocks() const {
    const double further = expected - (classes - 1);
    return further >= 4 && changes - (classes - 1) <= further / 5;
  }
  /// Whether the further changes lie near the borders, as those of a noisy threshold do. Wrong labels and
  /// joined files put them anywhere, and come this near a few times in a hundred.
  bool mixes_at_borders() const {
    const double further = changes - (classes - 1);
    return further > 0 && spread / further < std::min(0.05 * further, 0.4);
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

/// Amounts in order are a function of the counts or else a sorted sample. The spacings of a sorted sample are
/// independent and exponential, so |s - s'| / (s + s') of neighbouring slopes has the mean 1/2, or a little
/// less where rows are held out, and a standard error of 1 / (3 sqrt(n)).
CounterRole role_beside_sorted_amounts(const TargetSeries& series) {
  const auto& [y, x] = series;
  double roughness = 0;
  double count = 0;
  double last = std::nan("");
  for (std::size_t i = 1; i < y.size(); ++i) {
    if (x[i] == x[i - 1] && y[i] == y[i - 1]) continue;
    const double slope = std::abs((y[i] - y[i - 1]) / (x[i] - x[i - 1]));
    const double contrast = std::abs(slope - last) / (slope + last);
    roughness += std::isnan(contrast) ? 1 : contrast;
    count += 1;
    if (std::isnan(std::exchange(last, slope))) roughness = count = 0;
  }
  const auto is_smooth = [&](double errors) {
    return roughness / count < std::min(0.38, 0.46 - errors / (3 * std::sqrt(count)));
  };
  if (is_smooth(3)) return CounterRole::none;
  return is_smooth(2) || looks_like_years(x) ? CounterRole::doubtful : CounterRole::leak;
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
  std::vector<double> ties;  // of each value
  for (Index row = 0; row < rows; ++row) {
    const double now = direction * value(row);
    if (std::isnan(now)) continue;
    if (values.empty() || now != values.back()) {
      values.push_back(now);
      ties.push_back(0);
    } else if (std::abs(now) < 0x1p24) {  // past it, single precision makes ties of whole numbers
      ++ties.back();
    }
  }
  std::vector<double> steps(values.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = values[i + 1] - values[i];
  const double usual = quantile_of(steps, 0.25);
  const auto is_usual = [usual](double step) { return std::abs(step - usual) <= 0.02 * usual; };
  const double ties_per_value = std::reduce(ties.begin(), ties.end()) / static_cast<double>(values.size());

  Counting counting{.monotone = 10 * longest_rise(values) >= 9 * std::ssize(values),
                    .even = 3 * std::ranges::count_if(steps, is_usual) >= std::ssize(steps),
                    .repeats = ties_per_value > 0.1};
  if (looks_like_timestamps(values)) {
    counting.serial = true;
  } else if (std::ranges::all_of(values, [](double number) { return number == std::floor(number); })) {
    counting.serial = counting.repeats
                          ? counting.monotone && usual == 1 && repeats_evenly(ties)
                          : counting.even || (ties_per_value < 0.02 && !varies_in_density(steps));
  }
  return counting;
}

CounterRole counter_role(std::span<const double> column, const Targets& targets) {
  const Counting counting = find_counting(std::ssize(column), [&](Index row) { return column[row]; });
  if (!counting) return CounterRole::none;
  const Index outputs = targets.values.cols();
  const bool amounts = targets.problem == Problem::regression;
  bool connected = false;
  bool smooth = false;
  bool doubtful = false;
  for (Index j = 0; j < outputs; ++j) {
    const TargetSeries series(column, targets, j);
    if (series.answers.size() < kFewestCountedRows / 2) continue;
    const ClassOrder order(amounts ? quarters_of(series.answers) : series.answers);
    if (amounts ? is_sorted_series(series.answers, std::max<Index>(targets.tasks, 1)) : order.in_blocks()) {
      const CounterRole role = amounts                    ? role_beside_sorted_amounts(series)
                               : order.mixes_at_borders() ? CounterRole::doubtful
                                                          : CounterRole::leak;
      if (role == CounterRole::leak && counting.serial) return role;
      (role == CounterRole::none ? smooth : doubtful) = true;
    }
    connected = connected || order.follows_order(static_cast<double>(outputs));
  }
  if (doubtful) return CounterRole::doubtful;
  const bool numbers_rows = counting.monotone && counting.even && counting.serial && !counting.repeats;
  if (smooth || !numbers_rows) return CounterRole::none;
  return connected ? CounterRole::trend : CounterRole::unconnected;
}

CounterRole date_role(std::span<const double> days, const Targets& targets) {
  if (!find_counting(std::ssize(days), [&](Index row) { return days[row]; }).monotone)
    return CounterRole::none;
  const Index outputs = targets.values.cols();
  const bool amounts = targets.problem == Problem::regression;
  CounterRole role = CounterRole::none;
  for (Index j = 0; j < outputs; ++j) {
    const TargetSeries series(days, targets, j);
    if (series.answers.size() < kFewestCountedRows / 2) continue;
    const ClassOrder order(amounts ? quarters_of(series.answers) : series.answers);
    // Seasons make blocks too, but theirs come round again.
    const bool sorted =
        amounts ? is_sorted_series(series.answers, std::max<Index>(targets.tasks, 1)) &&
                      role_beside_sorted_amounts(series) == CounterRole::leak
                : order.in_blocks() && !order.mixes_at_borders() && 3 * order.misplaced < order.expected;
    if (sorted) return CounterRole::leak;
    if (order.follows_order(static_cast<double>(outputs))) role = CounterRole::trend;
  }
  return role;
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
