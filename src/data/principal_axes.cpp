#include "data/principal_axes.hpp"

#include "numeric/eigen.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kSpareAxes = 16;  // they speed the convergence of the last wanted axes

/// An orthonormal basis for the columns' span, by Gram-Schmidt run twice, which single precision needs.
Matrix<float> orthonormal_basis(ConstView columns) {
  Eigen::MatrixXf basis = mat(columns);
  Index rank = 0;
  for (Index k = 0; k < basis.cols(); ++k) {
    Eigen::VectorXf v = basis.col(k);
    const double before = v.cast<double>().norm();
    for (int pass = 0; pass < 2; ++pass) v -= basis.leftCols(rank) * (basis.leftCols(rank).transpose() * v);
    const double after = v.cast<double>().norm();
    if (after > 3e-7 * before) basis.col(rank++) = v / static_cast<float>(after);
  }
  return to_matrix<float>(basis.leftCols(rank));
}

Matrix<float> leading_subspace(const Inputs& sample, Index size, Index seed, Index power_steps) {
  if (size >= sample.cols()) {
    return to_matrix<float>(Eigen::MatrixXf::Identity(sample.cols(), sample.cols()));
  }
  // Random mixtures of rows already lean towards the leading axes.
  Matrix<float> scores(sample.rows(), size);
  parallel_blocks(sample.rows(), 1024, [&](Range rows) {
    Random(seed, "axes start", rows.begin)
        .fill_normal(scores.flat().subspan(rows.begin * size, rows.size() * size));
  });
  for (Index step = 0;; ++step) {
    Matrix<float> basis = orthonormal_basis(Matrix<float>(sample.transposed_product(scores).view()));
    if (step == power_steps) return basis;
    scores = sample.product(basis);
  }
}

}  // namespace

PrincipalAxes principal_axes(const Inputs& inputs, Index count, Index seed, AxesEffort effort) {
  const Inputs sample = inputs.select(
      Random(seed, "axes sample").sample(inputs.rows(), std::max(effort.sample_rows, 8 * count)));
  const Matrix<float> basis = leading_subspace(sample, count + kSpareAxes, seed, effort.power_steps);
  const Spectrum spectrum = symmetric_spectrum(
      sum_blocks(sample.rows(), 512, basis.cols(), basis.cols(), [&](Range rows, View out) {
        Matrix<float> scores(rows.size(), basis.cols());
        sample.multiply(rows, basis, scores);
        multiply(transposed(scores), scores, out);
      }));

  PrincipalAxes found;
  for (const double value : spectrum.values) {
    if (std::ssize(found.variances) == count || value <= 1e-7 * spectrum.values.front()) break;
    found.variances.push_back(value / static_cast<double>(sample.rows()));
  }
  const Matrix<float> rotation(spectrum.vectors.view().row_block({0, std::ssize(found.variances)}));
  found.axes = product(basis, transposed(rotation));
  return found;
}

}  // namespace ilsvm
