#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace ilsvm {

using Index = std::ptrdiff_t;

/// The indices begin, ..., end - 1.
struct Range {
  Index begin = 0;
  Index end = 0;

  Index size() const { return end - begin; }
};

/// Row-major values that belong to someone else. Rows lie `stride` values apart.
template <class T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;

  T& operator()(Index i, Index j) const { return data[i * stride + j]; }
  std::span<T> row(Index i) const { return {data + i * stride, static_cast<std::size_t>(cols)}; }
  MatrixView row_block(Range range) const {
    return {data + range.begin * stride, range.size(), cols, stride};
  }
  MatrixView col_block(Range range) const {
    return {rows > 0 ? data + range.begin : data, rows, range.size(), stride};
  }
  operator MatrixView<const T>() const { return {data, rows, cols, stride}; }
};

/// Starts each array on a cache line, so that vector loads do not straddle two.
template <class T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  AlignedAllocator() = default;
  template <class U>
  AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* values, std::size_t /*count*/) { ::operator delete(values, kAlignment); }
  /// Leaves a value unset where none is given.
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const AlignedAllocator&) const = default;
};

/// A dense row-major matrix without padding.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index cols, T value = T{}) : rows_(rows), cols_(cols), values_(rows * cols, value) {}
  /// Copies a view, converting its values.
  template <class U>
  explicit Matrix(MatrixView<U> source) : Matrix(source.rows, source.cols) {
    for (Index i = 0; i < rows_; ++i) std::copy_n(source.row(i).data(), cols_, row(i).data());
  }

  /// For a caller that writes every value. Large matrices then get their pages on the threads that fill them.
  static Matrix unset(Index rows, Index cols) {
    Matrix matrix;
    matrix.rows_ = rows;
    matrix.cols_ = cols;
    matrix.values_.resize(rows * cols);
    return matrix;
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index size() const { return rows_ * cols_; }
  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  std::span<T> flat() { return values_; }
  std::span<const T> flat() const { return values_; }
  T& operator()(Index i, Index j) { return values_[i * cols_ + j]; }
  const T& operator()(Index i, Index j) const { return values_[i * cols_ + j]; }
  std::span<T> row(Index i) { return view().row(i); }
  std::span<const T> row(Index i) const { return view().row(i); }
  MatrixView<T> view() { return {data(), rows_, cols_, cols_}; }
  MatrixView<const T> view() const { return {data(), rows_, cols_, cols_}; }
  operator MatrixView<T>() { return view(); }
  operator MatrixView<const T>() const { return view(); }
  bool operator==(const Matrix&) const = default;

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<T, AlignedAllocator<T>> values_;
};

using View = MatrixView<float>;
using ConstView = MatrixView<const float>;

}  // namespace ilsvm
