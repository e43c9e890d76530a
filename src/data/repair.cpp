#include "data/repair.hpp"

#include <cmath>
#include <limits>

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

/// Puts replace(value, row, column) in place of each value that is missing or out of bounds.
template <class Replace>
Rows replace_faults(const Rows& rows, const std::vector<float>& least, const std::vector<float>& most,
                    const Replace& replace) {
  const double faults = sum_blocks(rows.rows(), 1024, [&](Range block) {
    double count = 0;
    for (Index i = block.begin; i < block.end; ++i)
      count += values_out_of_bounds(rows.row(i), least.data(), most.data());
    return count;
  });
  if (faults == 0) return rows;
  return map_values(rows, "repairing the inputs", [&](Index i, std::span<float> out) {
    const auto [values, columns] = rows.row(i);
    for (Index j = 0; j < std::ssize(values); ++j) {
      if (std::isinf(values[j]))
        throw InputError("row " + std::to_string(i + 1) + " holds an infinite value");
      const Index d = rows.sparse() ? columns[j] : j;
      out[j] = values[j] >= least[d] && values[j] <= most[d] ? values[j] : replace(values[j], i, d);
    }
  });
}

}  // namespace

Rows WildMask::apply(const Rows& rows, std::vector<Index>* masked) const {
  if (least.empty()) return rows;
  std::vector<char> had_one(rows.rows());
  const Rows tame = replace_faults(rows, least, most, [&](float value, Index i, Index /*column*/) {
    if (!std::isnan(value)) had_one[i] = 1;
    return std::numeric_limits<float>::quiet_NaN();
  });
  for (Index i = 0; masked != nullptr && i < rows.rows(); ++i) {
    if (had_one[i] != 0) masked->push_back(i);
  }
  return tame;
}

Rows Repair::apply(const Rows& rows) const {
  return replace_faults(rows, least, most, [&](float value, Index /*row*/, Index d) {
    return std::isnan(value) ? mean[d] : simd::clamp(value, least[d], most[d]);
  });
}

}  // namespace ilsvm
