#pragma once

#include <vector>

#include "ilsvm/loss.hpp"

namespace ilsvm::python {

/// The convex loss whose derivative joins some points by straight lines, and goes straight on beyond them.
/// Its value, conjugate and dual step are exact for that derivative, so duality gaps close as for any loss.
class TabulatedLoss final : public Loss {
 public:
  /// `residuals` rise, and `slopes` never fall. The loss is `least` at the point `lowest`.
  TabulatedLoss(Kind kind, const std::vector<double>& residuals, const std::vector<double>& slopes,
                std::size_t lowest, double least);

  Kind kind() const override { return kind_; }
  double value(double residual) const override;
  double derivative(double residual) const override;
  double conjugate(double dual) const override;
  double dual_step(double dual, double residual, double curvature) const override;

 private:
  struct Knot {
    double residual = 0;
    double slope = 0;
    double value = 0;
    double conjugate = 0;  // at `slope`
  };

  /// A piece of the derivative: the end that is nearer to the loss's minimum, and the way to the other.
  struct Piece {
    const Knot& start;
    double run;
    double rise;
  };

  /// The piece where `is_before` turns false, or else the first or the last.
  template <class IsBefore>
  Piece piece(const IsBefore& is_before) const;

  Kind kind_;
  std::vector<Knot> knots_;
  std::size_t lowest_;
};

}  // namespace ilsvm::python
