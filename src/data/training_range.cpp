#include "data/training_range.hpp"

#include <cmath>

#include "data/column_statistics.hpp"
#include "data/map_values.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

ILSVM_VECTORIZED float distance_from_box(RowEntries row, const float* least, const float* most,
                                         const float* scale) {
  const auto squared_excess = [&](std::size_t j, std::size_t d) {
    const float excess = (row.values[j] - simd::clamp(row.values[j], least[d], most[d])) * scale[d];
    return excess * excess > 0 ? excess * excess : 0;  // also for NaN
  };
  float sum = 0;
  if (row.columns.empty()) {
#pragma omp simd reduction(+ : sum)
    for (std::size_t j = 0; j < row.values.size(); ++j) sum += squared_excess(j, j);
  }
  for (std::size_t j = 0; j < row.columns.size(); ++j) sum += squared_excess(j, row.columns[j]);
  return std::sqrt(sum);
}

}  // namespace

std::vector<float> TrainingRange::distances(const Rows& rows, std::span<const float> scale) const {
  std::vector<float> found(rows.rows());
  if (least.empty()) return found;
  parallel_blocks(rows.rows(), 1024, [&](Range block) {
    for (Index i = block.begin; i < block.end; ++i)
      found[i] = distance_from_box(rows.row(i), least.data(), most.data(), scale.data());
  });
  return found;
}

Rows TrainingRange::move_to(const Rows& rows, std::span<const float> scale, float distance) const {
  return map_values(rows, "rows outside the training range", [&](Index i, std::span<float> out) {
    const RowEntries row = rows.row(i);
    const double share = distance / distance_from_box(row, least.data(), most.data(), scale.data());
    for (Index j = 0; j < std::ssize(out); ++j) {
      const Index d = rows.sparse() ? row.columns[j] : j;
      const double nearest = simd::clamp(row.values[j], least[d], most[d]);
      out[j] = to_float(nearest + share * (row.values[j] - nearest));
    }
  });
}

}  // namespace ilsvm
