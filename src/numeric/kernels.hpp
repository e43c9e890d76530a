#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

// Vector loops on the calling thread.
namespace ilsvm {

float dot(std::span<const float> a, std::span<const float> b);
/// The sum of squares, accumulated in double precision.
double squared_norm(std::span<const float> values);
/// target += scale * source
void add_scaled(float scale, std::span<const float> source, std::span<float> target);
/// Adds scale * row to every row.
void add_to_rows(float scale, std::span<const float> row, View matrix);
/// sums_k = sum_i matrix_ik
void column_sums(ConstView matrix, std::span<float> sums);
std::vector<float> column_means(ConstView matrix);
/// values_ik = sigmoid(values_ik + offset_k)
void sigmoid_rows(View values, std::span<const float> offset);
void copy(ConstView source, View target);
void fill(View target, float value);

}  // namespace ilsvm
