#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

double sum_of_products(std::span<const double> a, std::span<const double> b);

/// Replaces logarithms of weights, not all -infinity, by those of probabilities. Returns the log of their
/// sum.
double normalise_logs(std::span<double> logs);

/// The distributions q_w(m) = p(m) exp(-w . r(m)) / Z(w) over a finite set, for residuals r.
class Tilt {
 public:
  struct Point {
    std::vector<double> w;
    std::vector<double> log_q;
    double log_normaliser = 0;
    std::vector<double> mean;  ///< E_q[r], the gradient of -log Z
  };

  /// `residuals` has a row for each entry of w, and a column for each model.
  Tilt(std::vector<double> log_p, Matrix<double> residuals)
      : log_p_(std::move(log_p)), residuals_(std::move(residuals)) {}

  Index size() const { return residuals_.rows(); }
  Point at(std::vector<double> w) const;
  /// Cov_q[r], the Hessian of log Z.
  Matrix<double> covariance(const Point& point) const;
  /// The least w . r(m) of any model.
  double least_product(std::span<const double> w) const;

 private:
  /// out -= w . r for a block of models.
  void subtract_products(std::span<const double> w, Range models, std::span<double> out) const;

  std::vector<double> log_p_;
  Matrix<double> residuals_;
};

}  // namespace ilsvm
