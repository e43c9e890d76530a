#include "data/repair.hpp"

#include <cmath>

#include "data/map_values.hpp"
#include "ilsvm/error.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

ILSVM_VECTORIZED int values_out_of_bounds(RowEntries row, const float* least, const float* most) {
  const auto outside = [&](std::size_t j, Index d) {
    return !((row.values[j] >= least[d]) & (row.values[j] <= most[d]));
  };
  int count = 0;
  if (row.columns.empty()) {
#pragma omp simd reduction(+ : count)
    for (std::size_t j = 0; j < row.values.size(); ++j) count += outside(j, static_cast<Index>(j));
  }
  for (std::size_t j = 0; j < row.columns.size(); ++j) count += outside(j, row.columns[j]);
  return count;
}

}  // namespace

Rows Repair::apply(const Rows& rows) const {
  const double faults = sum_blocks(rows.rows(), 1024, [&](Range block) {
    double count = 0;
    for (Index i = block.begin; i < block.end; ++i)
      count += values_out_of_bounds(rows.row(i), least.data(), most.data());
    return count;
  });
  if (faults == 0) return rows;
  return map_values(rows, "imputing the missing inputs", [&](Index i, std::span<float> out) {
    const auto [values, columns] = rows.row(i);
    for (Index j = 0; j < std::ssize(values); ++j) {
      if (std::isinf(values[j]))
        throw InputError("row " + std::to_string(i + 1) + " holds an infinite value");
      const Index d = rows.sparse() ? columns[j] : j;
      out[j] = std::isnan(values[j]) ? mean[d] : simd::clamp(values[j], least[d], most[d]);
    }
  });
}

}  // namespace ilsvm
