#pragma once

#include <Eigen/Core>
#include <ranges>
#include <type_traits>

#include "ilsvm/matrix.hpp"

// Eigen's views of our arrays, so that an equation can be written as one. For source files alone. They run on
// the calling thread, at the build's baseline instruction set: large products belong to numeric/product.hpp.
namespace ilsvm {

/// A row-major matrix of T, which is constant if T is.
template <class T, int kRows,
          class Plain = Eigen::Matrix<std::remove_const_t<T>, kRows, Eigen::Dynamic, Eigen::RowMajor>>
using EigenMatrix = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;

template <class T>
auto mat(MatrixView<T> view) {
  return Eigen::Map<EigenMatrix<T, Eigen::Dynamic>, 0, Eigen::OuterStride<>>(
      view.data, view.rows, view.cols, Eigen::OuterStride<>(view.stride));
}
template <class T>
auto mat(Matrix<T>& matrix) {
  return mat(matrix.view());
}
template <class T>
auto mat(const Matrix<T>& matrix) {
  return mat(matrix.view());
}

/// A vector or span as a row.
template <std::ranges::contiguous_range Values>
auto vec(Values&& values) {
  using T = std::remove_pointer_t<decltype(values.data())>;
  return Eigen::Map<EigenMatrix<T, 1>>(values.data(), std::ssize(values));
}

/// The value of an expression, converted to T.
template <class T, class Expression>
Matrix<T> to_matrix(const Eigen::DenseBase<Expression>& expression) {
  auto matrix = Matrix<T>::unset(expression.rows(), expression.cols());
  mat(matrix) = expression.derived().template cast<T>();
  return matrix;
}

template <class T, class Expression>
std::vector<T> to_vector(const Eigen::DenseBase<Expression>& expression) {
  std::vector<T> values(expression.size());
  vec(values) = expression.derived().template cast<T>();
  return values;
}

/// <a, b> = sum_ij a_ij b_ij, in double precision.
template <class A, class B>
double inner(const Matrix<A>& a, const Matrix<B>& b) {
  return vec(a.flat()).template cast<double>().dot(vec(b.flat()).template cast<double>());
}

}  // namespace ilsvm
