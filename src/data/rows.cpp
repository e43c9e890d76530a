#include "ilsvm/rows.hpp"

#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

Rows concatenate_sparse(std::span<const Rows> parts) {
  SparseMatrix all{.cols = parts.front().cols()};
  for (const Rows& part : parts) {
    for (Index i = 0; i < part.rows(); ++i) {
      const RowEntries row = part.row(i);
      for (Index j = 0; j < std::ssize(row.values); ++j) {
        if (row.values[j] == 0) continue;
        all.columns.push_back(part.sparse() ? row.columns[j] : static_cast<std::int32_t>(j));
        all.values.push_back(row.values[j]);
      }
      all.offsets.push_back(std::ssize(all.values));
    }
  }
  return Rows(std::move(all));
}

Rows concatenate_dense(std::span<const Rows> parts) {
  Index rows = 0;
  for (const Rows& part : parts) rows += part.rows();
  require_memory(4.0 * static_cast<double>(rows) * static_cast<double>(parts.front().cols()),
                 "joining the rows");
  Matrix<float> all(rows, parts.front().cols());
  Index next = 0;
  for (const Rows& part : parts) {
    for (Index i = 0; i < part.rows(); ++i, ++next) {
      const RowEntries row = part.row(i);
      for (Index j = 0; j < std::ssize(row.values); ++j)
        all(next, part.sparse() ? row.columns[j] : j) = row.values[j];
    }
  }
  return Rows(std::move(all));
}

void check_structure(const SparseMatrix& sparse) {
  const auto& offsets = sparse.offsets;
  if (offsets.empty() || offsets.front() != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
      offsets.back() != std::ssize(sparse.values) || sparse.columns.size() != sparse.values.size()) {
    throw InputError("the offsets of a sparse matrix do not match its entries");
  }
  for (Index i = 0; i + 1 < std::ssize(offsets); ++i) {
    std::int32_t previous = -1;
    for (auto entry = offsets[i]; entry < offsets[i + 1]; previous = sparse.columns[entry++]) {
      if (sparse.columns[entry] <= previous || sparse.columns[entry] >= sparse.cols) {
        throw InputError("row " + std::to_string(i + 1) +
                         " of a sparse matrix has columns out of order or range");
      }
    }
  }
}

}  // namespace

Rows::Rows(Matrix<float> dense) {
  const auto owner = std::make_shared<const Matrix<float>>(std::move(dense));
  *this = Rows(owner->view(), owner);
}

Rows::Rows(SparseMatrix sparse)
    : rows_(std::ssize(sparse.offsets) - 1),
      cols_(sparse.cols),
      sparse_(std::make_shared<const SparseMatrix>(std::move(sparse))) {
  check_structure(*sparse_);
}

Rows::Rows(ConstView dense, std::shared_ptr<const void> owner)
    : rows_(dense.rows), cols_(dense.cols), dense_(dense), owner_(std::move(owner)) {}

Index Rows::stored_values() const {
  if (!sparse_) return rows_ * cols_;
  Index count = 0;
  for (Index i = 0; i < rows_; ++i) count += std::ssize(row(i).values);
  return count;
}

Rows Rows::select(std::span<const Index> rows) const {
  std::vector<Index> order(rows.begin(), rows.end());
  if (order_) {
    for (Index& row : order) row = (*order_)[row];
  }
  Rows selected = *this;
  selected.rows_ = std::ssize(order);
  selected.order_ = std::make_shared<const std::vector<Index>>(std::move(order));
  return selected;
}

Rows concatenate(std::span<const Rows> parts) {
  if (parts.empty()) return {};
  for (const Rows& part : parts) {
    if (part.cols() != parts.front().cols()) throw InputError("rows of different widths cannot be joined");
  }
  return parts.front().sparse() ? concatenate_sparse(parts) : concatenate_dense(parts);
}

}  // namespace ilsvm
