#include "data/used_columns.hpp"

namespace ilsvm {

std::vector<std::int32_t> few_used_columns(const Rows& rows) {
  constexpr Index kVeryWide = 65536;
  if (!rows.sparse() || rows.cols() <= kVeryWide) return {};
  std::vector<bool> used(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    for (const std::int32_t column : rows.row(i).columns) used[column] = true;
  }
  std::vector<std::int32_t> columns;
  for (std::int32_t column = 0; column < rows.cols(); ++column) {
    if (used[column]) columns.push_back(column);
  }
  if (2 * std::ssize(columns) >= rows.cols()) columns.clear();
  return columns;
}

Rows select_columns(const Rows& rows, std::span<const std::int32_t> columns) {
  SparseMatrix selected{.cols = std::ssize(columns)};
  for (Index i = 0; i < rows.rows(); ++i) {
    const RowEntries row = rows.row(i);
    for (std::int32_t j = 0; j < std::ssize(row.values); ++j) {
      if (row.values[j] == 0) continue;
      const std::int32_t column = rows.sparse() ? row.columns[j] : j;
      const auto place = std::ranges::lower_bound(columns, column);
      if (place == columns.end() || *place != column) continue;
      selected.columns.push_back(static_cast<std::int32_t>(place - columns.begin()));
      selected.values.push_back(row.values[j]);
    }
    selected.offsets.push_back(std::ssize(selected.values));
  }
  return Rows(std::move(selected));
}

}  // namespace ilsvm
