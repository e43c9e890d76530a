#include "data/column_statistics.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "ilsvm/error.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr float kNoExtreme = std::numeric_limits<float>::infinity();

/// Sums about an origin near each column's values, so that a large mean does not cancel the variance.
struct Moments {
  explicit Moments(Index cols)
      : sum(cols), squares(cols), missing(cols), least(cols, kNoExtreme), most(cols, -kNoExtreme) {}

  ILSVM_INLINE void add(Index d, float value, float origin) {
    const bool present = !std::isnan(value);
    const double offset = static_cast<double>(present ? value : origin) - origin;
    sum[d] += offset;
    squares[d] += offset * offset;
    missing[d] += present ? 0 : 1;
    least[d] = value < least[d] ? value : least[d];
    most[d] = value > most[d] ? value : most[d];
  }

  void merge(const Moments& other) {
    for (std::size_t d = 0; d < sum.size(); ++d) {
      sum[d] += other.sum[d];
      squares[d] += other.squares[d];
      missing[d] += other.missing[d];
      least[d] = std::min(least[d], other.least[d]);
      most[d] = std::max(most[d], other.most[d]);
    }
  }

  std::vector<double> sum, squares;
  std::vector<std::int32_t> missing;
  std::vector<float> least, most;
};

ILSVM_VECTORIZED void add_dense_row(std::span<const float> row, const float* origin, Moments& moments) {
#pragma omp simd
  for (Index d = 0; d < std::ssize(row); ++d) moments.add(d, row[d], origin[d]);
}

Moments dense_moments(const Rows& rows, const std::vector<float>& origin) {
  const Index block = std::max<Index>(1024, block_count(rows.rows(), 16));
  std::vector<Moments> parts(std::max<Index>(block_count(rows.rows(), block), 1), Moments(rows.cols()));
  parallel_blocks(rows.rows(), block, [&](Range range) {
    for (Index i = range.begin; i < range.end; ++i) {
      add_dense_row(rows.row(i).values, origin.data(), parts[range.begin / block]);
    }
  });
  for (std::size_t i = 1; i < parts.size(); ++i) parts.front().merge(parts[i]);
  return std::move(parts.front());
}

Moments sparse_moments(const Rows& rows) {
  Moments moments(rows.cols());
  std::vector<Index> stored(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, columns] = rows.row(i);
    for (std::size_t j = 0; j < values.size(); ++j) {
      moments.add(columns[j], values[j], 0);
      ++stored[columns[j]];
    }
  }
  for (Index d = 0; d < rows.cols(); ++d) {
    if (stored[d] < rows.rows()) moments.add(d, 0, 0);
  }
  return moments;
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
  const Moments moments = rows.sparse() ? sparse_moments(rows) : dense_moments(rows, origin);
  std::vector<ColumnStatistics> columns(rows.cols());
  for (Index d = 0; d < rows.cols(); ++d) {
    const auto present = static_cast<double>(rows.rows() - moments.missing[d]);
    if (present == 0) continue;
    if (!std::isfinite(moments.squares[d]))
      throw InputError(fmt::format("input {} holds an infinite value", d + 1));
    const double offset = moments.sum[d] / present;
    columns[d] = {origin[d] + offset, std::max(moments.squares[d] / present - offset * offset, 0.0),
                  moments.least[d], moments.most[d]};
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
  const bool spread_alike = wildest->variance <= 36 * calmest->variance;
  return spread_alike || bounded_alike(varying) ? Scale::global : Scale::columns;
}

}  // namespace ilsvm
