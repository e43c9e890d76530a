#include "ibp/binary_components.hpp"

#include <cmath>

#include "ibp/usage.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kComponentRows = 512;

/// a^T b over the number of rows.
Matrix<double> mean_products(ConstView a, ConstView b) {
  return sum_blocks(a.rows, kComponentRows, a.cols, b.cols, [&](Range rows, View out) {
    multiply(transposed(a.row_block(rows)), b.row_block(rows), out, 1 / static_cast<float>(a.rows));
  });
}

template <int kPower>
std::vector<float> column_moments(ConstView columns) {
  std::vector<float> moments(columns.cols);
  const float share = 1 / static_cast<float>(columns.rows);
  for (Index n = 0; n < columns.rows; ++n) {
    const float* row = columns.row(n).data();
    for (Index k = 0; k < columns.cols; ++k) {
      float term = share;
      for (int i = 0; i < kPower; ++i) term *= row[k];
      moments[k] += term;
    }
  }
  return moments;
}

double median_contrast(ConstView columns) {
  const std::vector<float> skew = column_moments<3>(columns);
  std::vector<float> contrasts = column_moments<4>(columns);
  for (Index k = 0; k < columns.cols; ++k) contrasts[k] -= skew[k] * skew[k];
  std::ranges::sort(contrasts);
  return contrasts[(columns.cols - 1) / 2];
}

/// The orthogonal matrix nearest to a, by the Newton-Schulz iteration, which needs only products.
Matrix<float> nearest_rotation(Matrix<float> a) {
  constexpr int kMostSteps = 40;
  Matrix<float> gram = product(transposed(a), a);
  // The largest squared singular value is at most |a^T a|; the iteration converges when it is below 3.
  const auto shrink = static_cast<float>(std::pow(squared_norm(gram.flat()) + 1e-30, -0.25));
  for (float& value : a.flat()) value *= shrink;
  for (int step = 0; step < kMostSteps && squared_norm(a.flat()) < static_cast<double>(a.cols()) - 1e-3;
       ++step) {
    multiply(transposed(a), a, gram);
    const Matrix<float> before = a;
    multiply(before, gram, a, -0.5F, 1.5F);
  }
  return a;
}

/// For every column w of the rotation: c w - E[y (s^3 - 3 E[s^3] s^2 / 2)], with s = w . y. Newton's method
/// has c = 3, which overshoots on the rough contrast of a few hundred rows.
Matrix<float> newton_step(ConstView white, const Matrix<float>& rotation) {
  Matrix<float> slopes = product(white, rotation);
  const std::vector<float> skew = column_moments<3>(slopes);
  for (Index n = 0; n < slopes.rows(); ++n) {
    float* s = slopes.row(n).data();
    for (Index k = 0; k < slopes.cols(); ++k) s[k] = s[k] * s[k] * (1.5F * skew[k] - s[k]);
  }
  Matrix<float> next(mean_products(white, slopes).view());
  constexpr float kDamped = 4.5F;
  add_scaled(kDamped, rotation.flat(), next.flat());
  return next;
}

std::optional<Matrix<float>> binary_rotation(const Matrix<float>& white, Random& random) {
  constexpr Index kMultiplications = 2'000'000'000;
  constexpr double kSettled = 1e-5;
  constexpr double kBinaryContrast = 2;
  Matrix<float> rotation(white.cols(), white.cols());
  random.fill_normal(rotation.flat());
  rotation = nearest_rotation(std::move(rotation));
  const Index steps = std::clamp<Index>(kMultiplications / (white.size() * white.cols()), 12, 300);
  for (Index step = 0; step < steps; ++step) {
    Matrix<float> next = nearest_rotation(newton_step(white, rotation));
    const double agreement = dot(next.flat(), rotation.flat()) / static_cast<double>(white.cols());
    rotation = std::move(next);
    if (1 - agreement < kSettled) break;
  }
  if (median_contrast(product(white, rotation)) > kBinaryContrast) return std::nullopt;
  return rotation;
}

}  // namespace

Whitened whiten(const Matrix<float>& columns) {
  if (columns.cols() == 0) return {columns, {}};
  constexpr double kRounding = 1e-6;
  auto [variances, vectors] = symmetric_spectrum(mean_products(columns, columns));
  const double least = std::max(kRounding * variances.front(), 1e-20);
  std::erase_if(variances, [least](double variance) { return !(variance > least); });
  if (variances.empty()) return {Matrix<float>(columns.rows(), 0), {}};
  Matrix<float> map(columns.cols(), std::ssize(variances));
  for (Index j = 0; j < map.rows(); ++j) {
    for (Index k = 0; k < map.cols(); ++k)
      map(j, k) = static_cast<float>(vectors(k, j) / std::sqrt(variances[k]));
  }
  return {product(columns, map), std::move(variances)};
}

std::optional<Matrix<float>> binary_components(ConstView white, Index seed) {
  constexpr Index kSampleRows = 4096;
  if (white.cols == 0) return std::nullopt;
  Random random(seed, "binary components");
  const std::optional<Matrix<float>> rotation =
      binary_rotation(select_rows(white, random.sample(white.rows, kSampleRows)), random);
  if (!rotation) return std::nullopt;

  // The two values of a standardised binary variable solve s^2 - E[s^3] s = 1.
  Matrix<float> components = product(white, *rotation);
  const std::vector<float> skew = column_moments<3>(components);
  for (Index n = 0; n < white.rows; ++n) {
    float* s = components.row(n).data();
    for (Index k = 0; k < white.cols; ++k) s[k] = std::copysign(1.0F, skew[k]) * (s[k] - skew[k] / 2);
  }
  return components;
}

}  // namespace ilsvm
