#include "data/tails.hpp"

#include <cmath>
#include <map>

#include "data/column_samples.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

constexpr Index kFewestOffMedian = 4;
constexpr Index kFewWildValues = 3;

/// The distances from `origin` of the values that differ from it.
std::vector<float> distances_from(const ColumnSample& sample, float origin) {
  std::vector<float> found(origin == 0 ? 0 : sample.zeros, std::abs(origin));
  for (const float value : sample.nonzero) {
    if (value != origin) found.push_back(std::abs(value - origin));
  }
  return found;
}

float of_rank(std::vector<float>& values, Index rank) {
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

/// The distance from the median that all but a twentieth of the other values keep, and the factor by which
/// one distance must exceed the next smaller to stand apart.
struct Bulk {
  double reach = 0;
  double gap = 0;
};

Bulk describe(ColumnSample sample, Tail& tail) {
  // Codes may fill any share of a column, so they have no say in what is usual there.
  while (!sample.nonzero.empty() && is_code(sample.nonzero.back())) sample.nonzero.pop_back();
  sample.nonzero.erase(sample.nonzero.begin(), std::ranges::find_if_not(sample.nonzero, is_code));
  if (std::ssize(sample.nonzero) < kFewestOffMedian) return {};
  tail.median = sample.ranked(sample.size() / 2);
  std::vector<float> distances = distances_from(sample, tail.median);
  const Index count = std::ssize(distances);
  if (count < kFewestOffMedian) return {};
  tail.spread = of_rank(distances, (count - 1) / 2);
  tail.off_median_share = static_cast<float>(count) / static_cast<float>(sample.size());

  // Amounts and counts crowd at one end of their range, and the logarithm starts there.
  tail.pivot = tail.median;
  tail.width = tail.spread;
  for (const float end : {sample.ranked(sample.size() - 1), sample.ranked(0)}) {
    if (std::abs(end - tail.median) > 3 * tail.spread) continue;
    std::vector<float> from_end = distances_from(sample, end);
    tail.pivot = end;
    tail.width = of_rank(from_end, std::ssize(from_end) / 20);
  }

  // One value may fill a twentieth of all cells, also of a column that is mostly 0.
  const Index repeats =
      std::min(std::ranges::count(distances, std::ranges::max(distances)), sample.size() / 20);
  const Index last = count - 1 - std::min(count / 4, std::max({kFewWildValues, count / 20, repeats}));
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

/// Walks outwards from the bulk to the first wide gap.
void mark_wild(std::vector<Outlier> outliers, const Bulk& bulk, Index column, std::vector<Cell>& wild) {
  std::ranges::sort(outliers, {}, &Outlier::distance);
  double tame = bulk.reach;
  for (const Outlier& outlier : outliers) {
    if (outlier.distance <= bulk.gap * tame) {
      tame = outlier.distance;
    } else {
      wild.push_back({outlier.row, column, outlier.value});
    }
  }
}

}  // namespace

bool is_code(float value) {
  const float size = std::abs(value);
  if (size < (value < 0 ? 99 : 999)) return false;
  for (double next = 100; next <= 1e7; next *= 10) {
    for (const double step : {1.0, 0.1, 0.01}) {
      if (size == static_cast<float>(next - step) && size < next) return true;
    }
  }
  return false;
}

void Tails::forget_real(const std::function<bool(Cell)>& surely_wild,
                        const std::function<bool(std::span<const Index>)>& borne_out) {
  const auto side = [&](Cell cell) {
    return std::pair(cell.column, cell.value > columns[cell.column].median);
  };
  std::map<std::pair<Index, bool>, std::vector<Index>> groups;
  for (const Cell& cell : wild) {
    if (!surely_wild(cell)) groups[side(cell)].push_back(cell.row);
  }
  std::erase_if(groups,
                [&](const auto& group) { return group.second.size() < 2 || !borne_out(group.second); });
  std::erase_if(wild, [&](Cell cell) { return !surely_wild(cell) && groups.contains(side(cell)); });
}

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
  for (const Index d : suspects) mark_wild(std::move(outliers[d]), bulks[d], d, tails.wild);
  std::ranges::sort(tails.wild);
  return tails;
}

}  // namespace ilsvm
