#pragma once

#include "inference/amortized/adam.hpp"
#include "inference/amortized/table/basis.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

/// The curves of a block of features, as their values at the slots. Feature k's curve in column d is
///     f_dk(x) = g_d sum_j h_j theta_jk basis_j(x).
/// The gates g and h are shared by the features. Under weight decay such a product acts as a group lasso, so
/// the columns and thresholds that one feature finds useful become cheap for all, and the others fade.
class Curves {
 public:
  explicit Curves(const Basis& basis, Index features);

  /// Coefficients theta that put each feature on two columns.
  static Matrix<float> start(const Basis& basis, Index features, Random& random);

  /// Slots by features, as of the last update().
  const Matrix<float>& values() const { return values_; }
  void update(ConstView theta);
  /// Turns the gradient in the values into that in theta, and sets those of the gates.
  void pull_back(ConstView theta, View gradient);

  Parameter column_gates;  ///< g
  Parameter slot_gates;    ///< h
  Matrix<float> column_gradient;
  Matrix<float> slot_gradient;

 private:
  const Basis* basis_;
  Matrix<float> values_;
};

}  // namespace ilsvm
