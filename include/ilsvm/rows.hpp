#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Compressed sparse rows: row i holds the entries offsets[i], ..., offsets[i + 1] - 1, in column order.
struct SparseMatrix {
  Index cols = 0;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int32_t> columns;
  std::vector<float> values;
};

/// The stored values of one row. A dense row has every value, and no `columns`.
struct RowEntries {
  std::span<const float> values;
  std::span<const std::int32_t> columns;
};

/// Read-only input rows, dense or sparse. NaN marks a missing value. Copies and selections share the values.
class Rows {
 public:
  Rows() = default;
  explicit Rows(Matrix<float> dense);
  explicit Rows(SparseMatrix sparse);
  /// Borrows the values. They must outlive every copy, unless `owner` keeps them alive.
  explicit Rows(ConstView dense, std::shared_ptr<const void> owner = nullptr);

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  bool sparse() const { return sparse_ != nullptr; }
  Index stored_values() const;

  RowEntries row(Index i) const {
    if (order_) i = (*order_)[i];
    if (!sparse_) return {dense_.row(i), {}};
    const auto first = sparse_->offsets[i];
    const auto count = static_cast<std::size_t>(sparse_->offsets[i + 1] - first);
    return {{sparse_->values.data() + first, count}, {sparse_->columns.data() + first, count}};
  }

  /// The given rows, in the given order.
  Rows select(std::span<const Index> rows) const;

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  ConstView dense_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const SparseMatrix> sparse_;
  std::shared_ptr<const std::vector<Index>> order_;
};

/// Copies the parts, one below the other. The result is sparse if the first part is.
Rows concatenate(std::span<const Rows> parts);

}  // namespace ilsvm
