#include "inference/mean_field/ilsvm/binary_components.hpp"

#include <cmath>

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

constexpr Index kComponentRows = 512;

/// a^T b over the number of rows.
Matrix<double> mean_products(ConstView a, ConstView b) {
  return sum_blocks(a.rows, kComponentRows, a.cols, b.cols, [&](Range rows, View out) {
    multiply(transposed(a.row_block(rows)), b.row_block(rows), out, 1 / static_cast<float>(a.rows));
  });
}

/// The mean of each column of an array, summed row by row as the values lie.
Eigen::RowVectorXf means_of(const auto& values) {
  Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(values.cols());
  for (Index n = 0; n < values.rows(); ++n) sum.array() += values.row(n);
  return sum / static_cast<float>(values.rows());
}

/// Of E[s^4] - E[s^3]^2, over the columns.
double median_contrast(const Matrix<float>& columns) {
  const auto s = mat(columns).array();
  std::vector<float> contrasts =
      to_vector<float>(means_of(s.square().square()) - means_of(s.cube()).cwiseAbs2());
  std::ranges::sort(contrasts);
  return contrasts[(columns.cols() - 1) / 2];
}

/// The orthogonal matrix nearest to a, by the Newton-Schulz iteration, which needs only products.
Matrix<float> nearest_rotation(Matrix<float> a) {
  constexpr int kMostSteps = 40;
  Matrix<float> gram = product(transposed(a), a);
  // The largest squared singular value is at most |a^T a|; the iteration converges when it is below 3.
  const auto shrink = static_cast<float>(std::pow(squared_norm(gram.flat()) + 1e-30, -0.25));
  mat(a) *= shrink;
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
  auto s = mat(slopes).array();
  const Eigen::RowVectorXf skew = means_of(s.cube());
  for (auto row : s.rowwise()) row = row.square() * (1.5F * skew.array() - row);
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
  const auto kept = mat(vectors).topRows(std::ssize(variances));
  const Matrix<float> map =
      to_matrix<float>(kept.transpose() * vec(variances).cwiseSqrt().cwiseInverse().asDiagonal());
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
  auto s = mat(components).array();
  const Eigen::RowVectorXf skew = means_of(s.cube());
  const Eigen::RowVectorXf sign = skew.unaryExpr([](float value) { return std::copysign(1.0F, value); });
  for (auto row : s.rowwise()) row = sign.array() * (row - skew.array() / 2);
  return components;
}

}  // namespace ilsvm
