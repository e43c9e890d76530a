#include "numeric/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

// A row-major matrix is its transpose in Eigen's column order.
Eigen::Map<const Eigen::MatrixXd> eigen_transposed(const Matrix<double>& a) {
  return {a.data(), a.cols(), a.rows()};
}
Eigen::Map<Eigen::MatrixXd> eigen_transposed(Matrix<double>& a) { return {a.data(), a.cols(), a.rows()}; }

constexpr Index kPanel = 64;

}  // namespace

Matrix<double> transpose(const Matrix<double>& a) {
  auto out = Matrix<double>::unset(a.cols(), a.rows());
  parallel_blocks(a.rows(), 256, [&](Range rows) {
    eigen_transposed(out).middleRows(rows.begin, rows.size()) =
        eigen_transposed(a).middleCols(rows.begin, rows.size()).transpose();
  });
  return out;
}

Matrix<double> product(const Matrix<double>& a, const Matrix<double>& b) {
  Matrix<double> out(a.rows(), b.cols());
  parallel_blocks(a.rows(), kPanel, [&](Range rows) {
    eigen_transposed(out).middleCols(rows.begin, rows.size()).noalias() =
        eigen_transposed(b) * eigen_transposed(a).middleCols(rows.begin, rows.size());
  });
  return out;
}

Matrix<double> solve_positive_definite(const Matrix<double>& a, const Matrix<double>& b) {
  if (b.size() == 0) return b;
  Eigen::LLT<Eigen::MatrixXd> cholesky(eigen_transposed(a));
  Eigen::MatrixXd ridged;
  for (double ridge = 1e-14; cholesky.info() != Eigen::Success && ridge < 1; ridge *= 100) {
    ridged = eigen_transposed(a);
    ridged.diagonal().array() += ridge * ridged.diagonal().maxCoeff() + std::numeric_limits<double>::min();
    cholesky.compute(ridged);
  }
  Matrix<double> out(b.rows(), b.cols());
  parallel_blocks(b.cols(), kPanel, [&](Range cols) {
    Eigen::MatrixXd panel = eigen_transposed(b).middleRows(cols.begin, cols.size()).transpose();
    cholesky.solveInPlace(panel);
    eigen_transposed(out).middleRows(cols.begin, cols.size()) = panel.transpose();
  });
  return out;
}

Matrix<double> invert_positive_definite(const Matrix<double>& a) {
  Matrix<double> identity(a.rows(), a.rows());
  for (Index i = 0; i < a.rows(); ++i) identity(i, i) = 1;
  return solve_positive_definite(a, identity);
}

Spectrum symmetric_spectrum(const Matrix<double>& a) {
  Spectrum spectrum{std::vector<double>(a.rows()), Matrix<double>(a.rows(), a.rows())};
  if (a.rows() == 0) return spectrum;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(eigen_transposed(a));
  Eigen::Map<Eigen::VectorXd>(spectrum.values.data(), a.rows()) = solver.eigenvalues().reverse();
  eigen_transposed(spectrum.vectors) = solver.eigenvectors().rowwise().reverse();
  return spectrum;
}

}  // namespace ilsvm
