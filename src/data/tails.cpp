#include "data/tails.hpp"

#include <cmath>

#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kFewestOffMedian = 4;
constexpr Index kFewWildValues = 3;

/// A column's values in a sample of the rows. Most may be zeros, so those are only counted.
struct ColumnSample {
  std::vector<float> nonzero;
  Index zeros = 0;

  Index size() const { return std::ssize(nonzero) + zeros; }
  /// Needs `nonzero` sorted.
  float ranked(Index rank) const {
    const Index negative = std::ranges::lower_bound(nonzero, 0.0F) - nonzero.begin();
    return rank < negative ? nonzero[rank] : rank < negative + zeros ? 0 : nonzero[rank - zeros];
  }
  /// The distances from `origin` of the values that differ from it.
  std::vector<float> distances(float origin) const {
    std::vector<float> found(origin == 0 ? 0 : zeros, std::abs(origin));
    for (const float value : nonzero) {
      if (value != origin) found.push_back(std::abs(value - origin));
    }
    return found;
  }
};

float of_rank(std::vector<float>& values, Index rank) {
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

std::vector<ColumnSample> sample_columns(const Rows& rows) {
  const Index row_values = rows.stored_values() / rows.rows() + 1;
  const std::vector<Index> chosen =
      Random(0, "tails").sample(rows.rows(), std::clamp<Index>(262144 / row_values, 128, 4096));
  std::vector<ColumnSample> samples(rows.cols(), {.zeros = std::ssize(chosen)});
  parallel_blocks(rows.cols(), rows.sparse() ? rows.cols() : 64, [&](Range part) {
    for (const Index row : chosen) {
      const auto [values, columns] = rows.row(row);
      for (Index j = part.begin; j < std::min(part.end, std::ssize(values)); ++j) {
        if (values[j] == 0) continue;
        ColumnSample& sample = samples[rows.sparse() ? columns[j] : j];
        --sample.zeros;
        if (!std::isnan(values[j])) sample.nonzero.push_back(values[j]);
      }
    }
  });
  return samples;
}

/// The distance from the median that all but a twentieth of the other values keep, and the factor by which
/// one distance must exceed the next smaller to stand apart.
struct Bulk {
  double reach = 0;
  double gap = 0;
};

Bulk describe(ColumnSample sample, Tail& tail) {
  if (std::ssize(sample.nonzero) < kFewestOffMedian) return {};
  std::ranges::sort(sample.nonzero);
  tail.median = sample.ranked(sample.size() / 2);
  std::vector<float> distances = sample.distances(tail.median);
  const Index count = std::ssize(distances);
  if (count < kFewestOffMedian) return {};
  tail.spread = of_rank(distances, (count - 1) / 2);
  tail.off_median_share = static_cast<float>(count) / static_cast<float>(sample.size());

  // Amounts and counts crowd at one end of their range, and the logarithm starts there.
  tail.pivot = tail.median;
  tail.width = tail.spread;
  for (const float end : {sample.ranked(sample.size() - 1), sample.ranked(0)}) {
    if (std::abs(end - tail.median) > 3 * tail.spread) continue;
    std::vector<float> from_end = sample.distances(end);
    tail.pivot = end;
    tail.width = of_rank(from_end, std::ssize(from_end) / 20);
  }

  // One code may fill a twentieth of all cells, also of a column that is mostly 0.
  const Index codes =
      std::min(std::ranges::count(distances, std::ranges::max(distances)), sample.size() / 20);
  const Index last = count - 1 - std::min(count / 4, std::max({kFewWildValues, count / 20, codes}));
  const double reach = of_rank(distances, last);
  // Neighbouring extremes lie further apart in a heavy tail, and among few values. For a normal column the
  // ratio of quantiles is 1.7, and a value stands apart from about 9 deviations.
  const double heaviness = reach / of_rank(distances, last * 4 / 5);
  // Where most values are one and the same, the others come in bursts, as words do.
  const double least_gap =
      tail.off_median_share < 0.5 ? 30 : 3 * std::max(1.0, 30 / static_cast<double>(count));
  return {reach, std::max(least_gap, heaviness * heaviness)};
}

/// A pixel near the border or a rare word is seldom far from 0, but may be as far as its like often are.
/// Returns that distance, or 0 unless many columns that mostly hold one value agree on it.
double reach_of_peers(const std::vector<Tail>& tails, const std::vector<Bulk>& bulks,
                      const std::vector<ColumnStatistics>& columns) {
  std::vector<float> reaches;
  for (std::size_t d = 0; d < tails.size(); ++d) {
    if (tails[d].spread > 0 && tails[d].off_median_share < 0.5 && !columns[d].two_valued())
      reaches.push_back(static_cast<float>(bulks[d].reach));
  }
  if (std::ssize(reaches) < kManyColumns) return 0;
  const float usual = of_rank(reaches, std::ssize(reaches) / 2);
  const auto agreeing =
      std::ranges::count_if(reaches, [&](float r) { return r >= usual / 2 && r <= 2 * usual; });
  if (2 * agreeing < std::ssize(reaches)) return 0;
  return 2 * usual;
}

struct Outlier {
  double distance;
  float value;
  Index row;
};

/// For each suspect column, the values beyond its bulk.
std::vector<std::vector<Outlier>> outliers_of(const Rows& rows, const std::vector<Index>& suspects,
                                              const std::vector<Tail>& tails,
                                              const std::vector<Bulk>& bulks) {
  std::vector<std::vector<Outlier>> found(suspects.empty() ? 0 : rows.cols());
  std::vector<bool> suspect(found.size());
  for (const Index d : suspects) suspect[d] = true;
  for (Index i = 0; !suspects.empty() && i < rows.rows(); ++i) {
    const auto [values, columns] = rows.row(i);
    const auto examine = [&](Index d, float value) {
      const double distance = std::abs(static_cast<double>(value) - tails[d].median);
      if (distance > bulks[d].reach) found[d].push_back({distance, value, i});
    };
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (suspect[columns[j]]) examine(columns[j], values[j]);
    }
    for (std::size_t s = 0; !rows.sparse() && s < suspects.size(); ++s)
      examine(suspects[s], values[suspects[s]]);
  }
  return found;
}

/// Walks outwards from the bulk to the first wide gap that has few different values beyond it. Many would be
/// a group of rows of their own kind.
void mark_wild(std::vector<Outlier> outliers, const Bulk& bulk, Index rows, Index column, Tails& tails) {
  std::ranges::sort(outliers, {}, &Outlier::distance);
  Index different = 0;
  const auto starts_value = [&](std::size_t i) {
    return i == 0 || outliers[i].distance != outliers[i - 1].distance;
  };
  for (std::size_t i = 0; i < outliers.size(); ++i) different += starts_value(i) ? 1 : 0;
  double tame = bulk.reach;
  std::size_t first = 0;
  for (; first < outliers.size(); tame = outliers[first++].distance) {
    if (outliers[first].distance > bulk.gap * tame && different <= std::max(kFewWildValues, rows / 100))
      break;
    different -= starts_value(first) ? 1 : 0;
  }
  Tail& tail = tails.columns[column];
  for (const Outlier& wild : std::span(outliers).subspan(first)) {
    // Later values are wild only if they come near these; the rest are ordinary extrapolation.
    const double bound = tail.median + (static_cast<double>(wild.value) - tail.median) / 2;
    if (wild.value < tail.median) tail.least = std::max(tail.least, to_float(bound));
    if (wild.value > tail.median) tail.most = std::min(tail.most, to_float(bound));
    tails.wild.push_back({wild.row, column});
  }
}

}  // namespace

// The ratio is 1.5 for a normal column, 2.2 for an exponential one and 3.8 for the standard log-normal.
bool Tail::heavy(const ColumnStatistics& column) const {
  const double mean_square = column.variance + std::pow(column.mean - median, 2);
  return spread > 0 && std::sqrt(mean_square / off_median_share) > 3 * static_cast<double>(spread);
}

Tails find_tails(const Rows& rows, const std::vector<ColumnStatistics>& columns) {
  std::vector<ColumnSample> samples = sample_columns(rows);
  Tails tails{std::vector<Tail>(columns.size()), {}};
  std::vector<Bulk> bulks(columns.size());
  parallel_blocks(rows.cols(), 64, [&](Range part) {
    for (Index d = part.begin; d < part.end; ++d) {
      if (!columns[d].constant()) bulks[d] = describe(std::move(samples[d]), tails.columns[d]);
    }
  });
  const double ordinary = reach_of_peers(tails.columns, bulks, columns);
  std::vector<Index> suspects;
  for (Index d = 0; d < rows.cols(); ++d) {
    Tail& tail = tails.columns[d];
    const double furthest = std::max(columns[d].most - tail.median, tail.median - columns[d].least);
    if (furthest <= ordinary) tail.spread = 0;
    if (tail.spread > 0 && furthest > bulks[d].gap * bulks[d].reach) suspects.push_back(d);
  }
  std::vector<std::vector<Outlier>> outliers = outliers_of(rows, suspects, tails.columns, bulks);
  for (const Index d : suspects) mark_wild(std::move(outliers[d]), bulks[d], rows.rows(), d, tails);
  std::ranges::sort(tails.wild);
  return tails;
}

}  // namespace ilsvm
