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

}  // namespace

bool ColumnStatistics::constant() const {
  return most - least <= 4e-7 * std::max(std::abs(least), std::abs(most));
}

// The Bhatia-Davis bound on the variance is met by two-valued columns alone.
bool ColumnStatistics::two_valued() const { return variance >= (1 - 1e-6) * (most - mean) * (mean - least); }

double ColumnStatistics::deviation() const {
  return two_valued() ? (most - least) / 2 : std::sqrt(variance / std::min(4 * nonzero_share, 1.0));
}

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
    columns[d].missing = moments.missing[d];
    if (present == 0) continue;
    if (!std::isfinite(moments.squares[d]))
      throw InputError(fmt::format("input {} holds an infinite value", d + 1));
    const double offset = moments.sum[d] / present;
    columns[d] = {origin[d] + offset,
                  std::max(moments.squares[d] / present - offset * offset, 0.0),
                  moments.least[d],
                  moments.most[d],
                  moments.nonzero[d] / present,
                  moments.missing[d]};
  }
  return columns;
}

}  // namespace ilsvm
