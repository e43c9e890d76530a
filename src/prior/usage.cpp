#include "prior/usage.hpp"

#include <algorithm>
#include <numeric>

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr Index kUsageRows = 256;

}  // namespace

std::vector<double> feature_counts(ConstView psi) {
  if (psi.cols == 0) return {};
  const Matrix<double> sums = sum_blocks(psi.rows, kUsageRows, 1, psi.cols, [&](Range rows, View out) {
    column_sums(psi.row_block(rows), out.row(0));
  });
  return {sums.flat().begin(), sums.flat().end()};
}

Matrix<float> weighted_rows(ConstView psi, std::span<const float> weights) {
  Matrix<float> weighted(psi.rows, psi.cols);
  for (Index r = 0; r < psi.rows; ++r) add_scaled(weights[r], psi.row(r), weighted.row(r));
  return weighted;
}

Matrix<double> co_occurrence(ConstView psi, std::span<const float> weights) {
  const Index features = psi.cols;
  if (features == 0) return {};
  const Matrix<float> weighted = weights.empty() ? Matrix<float>() : weighted_rows(psi, weights);
  const ConstView left = weights.empty() ? psi : weighted.view();
  // Only the panels that reach the upper triangle are multiplied.
  const Index panel = std::max<Index>(64, features / 8);
  const Index block = equal_block(psi.rows, std::max(features, std::clamp<Index>(psi.rows / 16, 512, 2048)));
  Matrix<double> zz = sum_blocks(psi.rows, block, features, features, [&](Range rows, View out) {
    fill(out, 0);
    for (Index first = 0; first < features; first += panel) {
      const Range columns{first, std::min(first + panel, features)};
      const Range above{0, columns.end};
      multiply(transposed(left.row_block(rows).col_block(above)), psi.row_block(rows).col_block(columns),
               out.row_block(above).col_block(columns));
    }
  });
  const std::vector<double> counts = feature_counts(left);
  parallel_blocks(features, 128, [&](Range part) {
    for (Index k = part.begin; k < part.end; ++k) {
      zz(k, k) = counts[k];
      for (Index j = 0; j < k; ++j) zz(k, j) = zz(j, k);
    }
  });
  return zz;
}

ILSVM_VECTORIZED float row_entropy(std::span<const float> psi) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t k = 0; k < psi.size(); ++k) sum += simd::negative_entropy(psi[k]);
  return -sum;
}

double entropy(ConstView psi) {
  return sum_blocks(psi.rows, kUsageRows, [&](Range rows) {
    // Adjoining rows go together, which leaves fewer values for the scalar end of the vector loop.
    const Index together = psi.stride == psi.cols ? 16 : 1;
    double sum = 0;
    for (Index r = rows.begin; r < rows.end; r += together) {
      sum += row_entropy(
          {psi.row(r).data(), static_cast<std::size_t>(std::min(together, rows.end - r) * psi.cols)});
    }
    return sum;
  });
}

Index active_features(std::span<const double> counts, double rows) {
  return std::ranges::count_if(counts, [rows](double count) { return is_active(count, rows); });
}

std::vector<Index> usage_order(std::span<const double> counts) {
  std::vector<Index> order(counts.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index k) { return counts[k]; });
  return order;
}

Matrix<float> select_rows(ConstView psi, std::span<const Index> rows) {
  Matrix<float> selected(std::ssize(rows), psi.cols);
  for (Index r = 0; r < selected.rows(); ++r) std::ranges::copy(psi.row(rows[r]), selected.row(r).begin());
  return selected;
}

Matrix<float> select_features(ConstView psi, std::span<const Index> features) {
  Matrix<float> selected(psi.rows, std::ssize(features));
  for (Index r = 0; r < psi.rows; ++r) {
    std::ranges::transform(features, selected.row(r).begin(), [&](Index k) { return psi(r, k); });
  }
  return selected;
}

}  // namespace ilsvm
