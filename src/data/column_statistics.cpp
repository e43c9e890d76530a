#include "data/column_statistics.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "ilsvm/error.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr double kAlikeVariances = 36;  // the largest ratio between columns in one unit
constexpr float kNoExtreme = std::numeric_limits<float>::infinity();

/// Sums about an origin near each column's values, so that a large mean does not cancel the variance.
struct Moments {
  explicit Moments(Index cols)
      : sum(cols),
        squares(cols),
        missing(cols),
        nonzero(cols),
        least(cols, kNoExtreme),
        most(cols, -kNoExtreme) {}

  ILSVM_INLINE void add(Index d, float value, float origin) {
    const bool present = !std::isnan(value);
    const double offset = static_cast<double>(present ? value : origin) - origin;
    sum[d] += offset;
    squares[d] += offset * offset;
    missing[d] += present ? 0 : 1;
    nonzero[d] += present && value != 0 ? 1 : 0;
    least[d] = value < least[d] ? value : least[d];
    most[d] = value > most[d] ? value : most[d];
  }

  void merge(const Moments& other) {
    for (std::size_t d = 0; d < sum.size(); ++d) {
      sum[d] += other.sum[d];
      squares[d] += other.squares[d];
      missing[d] += other.missing[d];
      nonzero[d] += other.nonzero[d];
      least[d] = std::min(least[d], other.least[d]);
      most[d] = std::max(most[d], other.most[d]);
    }
  }

  std::vector<double> sum, squares;
  std::vector<std::int32_t> missing, nonzero;
  std::vector<float> least, most;
};

ILSVM_VECTORIZED void add_dense_row(std::span<const float> row, const float* origin, Moments& moments) {
#pragma omp simd
  for (Index d = 0; d < std::ssize(row); ++d) moments.add(d, row[d], origin[d]);
}

/// The origin of sparse rows is 0, so the zeros that they leave out add nothing to the sums.
Moments moments_of(const Rows& rows, const std::vector<float>& origin) {
  // Each part costs a pass over the columns, so it must hold many values for each.
  const Index wanted = std::clamp<Index>(rows.stored_values() / (32 * rows.cols() + 65536), 1, 16);
  const Index block = equal_block(rows.rows(), rows.rows() / wanted + 1);
  std::vector<Moments> parts(std::max<Index>(block_count(rows.rows(), block), 1), Moments(0));
  parallel_for(std::ssize(parts), [&](Index number) {
    Moments& part = parts[number] = Moments(rows.cols());
    const Range range = block_at(number, rows.rows(), block);
    for (Index i = range.begin; i < range.end; ++i) {
      const auto [values, columns] = rows.row(i);
      if (!rows.sparse()) add_dense_row(values, origin.data(), part);
      for (std::size_t j = 0; j < columns.size(); ++j) part.add(columns[j], values[j], 0);
    }
  });
  Moments& all = parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) all.merge(parts[i]);
  for (Index d = 0; rows.sparse() && d < rows.cols(); ++d) {
    if (all.nonzero[d] + all.missing[d] < rows.rows()) all.add(d, 0, 0);
  }
  return std::move(all);
}

/// Pixels share a floor and mostly reach a common ceiling. Counts share a floor and mostly lie near it.
bool bounded_alike(const std::vector<ColumnStatistics>& columns) {
  double floor = columns.front().least;
  double ceiling = columns.front().most;
  for (const auto& column : columns) {
    floor = std::min(floor, column.least);
    ceiling = std::max(ceiling, column.most);
  }
  const auto share = [&](auto holds) {
    return static_cast<double>(std::count_if(columns.begin(), columns.end(), holds)) /
           static_cast<double>(columns.size());
  };
  const double span = ceiling - floor;
  if (share([&](const auto& c) { return c.most - c.least >= 0.9 * span; }) >= 0.5) return true;
  // A table of indicators with a few measurements is no table of counts.
  return share([&](const auto& c) { return c.least == floor; }) == 1 &&
         share([&](const auto& c) { return c.mean - floor < std::sqrt(c.variance); }) >= 0.9 &&
         share([](const auto& c) { return !c.two_valued(); }) >= 0.25 &&
         share([&](const auto& c) { return c.most - floor >= 1e-3 * span; }) >= 0.5;
}

/// Scaled one by one, columns that are seldom other than 0 grow as they get rarer, though they say less.
/// This holds when such columns would outweigh the rest, and one scale suits all.
bool rare_and_alike(const std::vector<ColumnStatistics>& columns) {
  std::vector<double> rare_squares;  // the mean square of each one's non-zero values
  double others = 0;
  double total = 0;
  double largest = 0;
  double calmest_common = HUGE_VAL;
  for (const auto& c : columns) {
    const bool rare = c.nonzero_share <= (c.two_valued() ? 0.005 : 0.05);
    if (!rare) calmest_common = std::min(calmest_common, c.variance / c.nonzero_share);
    if (c.two_valued()) {
      others += 4 * c.variance / std::pow(c.most - c.least, 2);
    } else if (!rare) {
      others += 1;
    } else {
      rare_squares.push_back((c.variance + c.mean * c.mean) / c.nonzero_share);
    }
    total += c.variance;
    largest = std::max(largest, c.variance);
  }
  if (static_cast<double>(rare_squares.size()) <= others || largest > total / 2) return false;
  std::ranges::sort(rare_squares);
  const std::size_t tenth = rare_squares.size() / 10;
  return rare_squares[rare_squares.size() - 1 - tenth] <= kAlikeVariances * rare_squares[tenth] &&
         rare_squares[tenth] <= kAlikeVariances * calmest_common;
}

}  // namespace

bool ColumnStatistics::constant() const {
  return most - least <= 4e-7 * std::max(std::abs(least), std::abs(most));
}

// The Bhatia-Davis bound on the variance is met by two-valued columns alone.
bool ColumnStatistics::two_valued() const { return variance >= (1 - 1e-6) * (most - mean) * (mean - least); }

std::vector<ColumnStatistics> column_statistics(const Rows& rows) {
  std::vector<float> origin(rows.cols());
  if (!rows.sparse() && rows.rows() > 0) {
    const auto first = rows.row(0).values;
    std::transform(first.begin(), first.end(), origin.begin(),
                   [](float v) { return std::isfinite(v) ? v : 0; });
  }
  const Moments moments = moments_of(rows, origin);
  std::vector<ColumnStatistics> columns(rows.cols());
  for (Index d = 0; d < rows.cols(); ++d) {
    const auto present = static_cast<double>(rows.rows() - moments.missing[d]);
    if (present == 0) continue;
    if (!std::isfinite(moments.squares[d]))
      throw InputError(fmt::format("input {} holds an infinite value", d + 1));
    const double offset = moments.sum[d] / present;
    columns[d] = {origin[d] + offset, std::max(moments.squares[d] / present - offset * offset, 0.0),
                  moments.least[d], moments.most[d], moments.nonzero[d] / present};
  }
  return columns;
}

Scale automatic_scale(const std::vector<ColumnStatistics>& columns) {
  std::vector<ColumnStatistics> varying;
  std::copy_if(columns.begin(), columns.end(), std::back_inserter(varying),
               [](const auto& c) { return !c.constant(); });
  // A few columns can look alike by chance, and scaling them one by one loses little.
  if (varying.size() < 16) return Scale::columns;
  const auto [calmest, wildest] = std::minmax_element(
      varying.begin(), varying.end(), [](const auto& a, const auto& b) { return a.variance < b.variance; });
  const bool spread_alike = wildest->variance <= kAlikeVariances * calmest->variance;
  return spread_alike || bounded_alike(varying) || rare_and_alike(varying) ? Scale::global : Scale::columns;
}

}  // namespace ilsvm
