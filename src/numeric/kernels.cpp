#include "numeric/kernels.hpp"

#include "numeric/vectorized.hpp"

namespace ilsvm {

ILSVM_VECTORIZED float dot(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

ILSVM_VECTORIZED double squared_norm(std::span<const float> values) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < values.size(); ++i) sum += static_cast<double>(values[i]) * values[i];
  return sum;
}

ILSVM_VECTORIZED void add_scaled(float scale, std::span<const float> source, std::span<float> target) {
  simd::add_scaled(scale, source.data(), target.data(), std::ssize(source));
}

void add_to_rows(float scale, std::span<const float> row, View matrix) {
  for (Index i = 0; i < matrix.rows; ++i) add_scaled(scale, row, matrix.row(i));
}

void column_sums(ConstView matrix, std::span<float> sums) {
  std::fill(sums.begin(), sums.end(), 0.0F);
  for (Index i = 0; i < matrix.rows; ++i) add_scaled(1, matrix.row(i), sums);
}

std::vector<float> column_means(ConstView matrix) {
  std::vector<double> sums(matrix.cols);
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index k = 0; k < matrix.cols; ++k) sums[k] += matrix(i, k);
  }
  for (double& sum : sums) sum /= static_cast<double>(matrix.rows);
  return {sums.begin(), sums.end()};
}

ILSVM_VECTORIZED void sigmoid_rows(View values, std::span<const float> offset) {
  for (Index i = 0; i < values.rows; ++i) {
    float* row = values.row(i).data();
#pragma omp simd
    for (Index k = 0; k < values.cols; ++k) row[k] = simd::sigmoid(row[k] + offset[k]);
  }
}

void copy(ConstView source, View target) {
  for (Index i = 0; i < source.rows; ++i)
    std::copy_n(source.row(i).data(), source.cols, target.row(i).data());
}

void fill(View target, float value) {
  for (Index i = 0; i < target.rows; ++i) std::fill_n(target.row(i).data(), target.cols, value);
}

}  // namespace ilsvm
