#include "data/column_samples.hpp"

#include <cmath>

#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

float ColumnSample::ranked(Index rank) const {
  const Index negative = count_below(0);
  return rank < negative ? nonzero[rank] : rank < negative + zeros ? 0 : nonzero[rank - zeros];
}

Index ColumnSample::count_below(float value) const {
  return (std::ranges::lower_bound(nonzero, value) - nonzero.begin()) + (value > 0 ? zeros : 0);
}

Index ColumnSample::count_above(float value) const {
  return (nonzero.end() - std::ranges::upper_bound(nonzero, value)) + (value < 0 ? zeros : 0);
}

std::vector<ColumnSample> sample_columns(const Rows& rows) {
  const Index row_values = rows.stored_values() / std::max<Index>(rows.rows(), 1) + 1;
  const std::vector<Index> chosen =
      Random(0, "column samples").sample(rows.rows(), std::clamp<Index>(262144 / row_values, 128, 4096));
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
    for (Index d = part.begin; d < part.end; ++d) std::ranges::sort(samples[d].nonzero);
  });
  return samples;
}

}  // namespace ilsvm
