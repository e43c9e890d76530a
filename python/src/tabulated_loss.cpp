#include "tabulated_loss.hpp"

#include <algorithm>

#include "ilsvm/error.hpp"

namespace ilsvm::python {

TabulatedLoss::TabulatedLoss(Kind kind, const std::vector<double>& residuals,
                             const std::vector<double>& slopes, std::size_t lowest, double least)
    : kind_(kind), knots_(residuals.size()), lowest_(lowest) {
  if (residuals.size() < 2 || slopes.size() != residuals.size() || lowest >= residuals.size())
    throw InputError("a loss needs two points or more, each with its slope");
  knots_[lowest] = {residuals[lowest], slopes[lowest], least, slopes[lowest] * residuals[lowest] - least};
  // Summed outwards from the minimum, no term cancels another.
  const auto extend = [&](std::size_t from, std::size_t to) {
    const Knot& known = knots_[from];
    knots_[to] = {residuals[to], slopes[to],
                  known.value + (residuals[to] - known.residual) * (slopes[to] + known.slope) / 2,
                  known.conjugate + (slopes[to] - known.slope) * (residuals[to] + known.residual) / 2};
  };
  for (std::size_t i = lowest + 1; i < knots_.size(); ++i) extend(i - 1, i);
  for (std::size_t i = lowest; i > 0; --i) extend(i, i - 1);
}

template <class IsBefore>
TabulatedLoss::Piece TabulatedLoss::piece(const IsBefore& is_before) const {
  const auto right = std::partition_point(knots_.begin() + 1, knots_.end() - 1, is_before);
  const bool falling = static_cast<std::size_t>(right - knots_.begin()) <= lowest_;
  const Knot& start = falling ? right[0] : right[-1];
  const Knot& end = falling ? right[-1] : right[0];
  return {start, end.residual - start.residual, end.slope - start.slope};
}

double TabulatedLoss::value(double residual) const {
  const auto [start, run, rise] = piece([&](const Knot& knot) { return knot.residual < residual; });
  const double step = residual - start.residual;
  return std::max(start.value + step * (start.slope + step / run * rise / 2), 0.0);
}

double TabulatedLoss::derivative(double residual) const {
  const auto [start, run, rise] = piece([&](const Knot& knot) { return knot.residual < residual; });
  return start.slope + (residual - start.residual) / run * rise;
}

double TabulatedLoss::conjugate(double dual) const {
  const auto [start, run, rise] = piece([&](const Knot& knot) { return knot.slope < dual; });
  if (rise == 0) return start.conjugate;
  const double step = dual - start.slope;
  return start.conjugate + step * (start.residual + step / rise * run / 2);
}

// The answer is the point (r, u) of the derivative at which r - residual + curvature (u - dual) is 0.
double TabulatedLoss::dual_step(double dual, double residual, double curvature) const {
  const auto excess = [&](const Knot& knot) {
    return knot.residual - residual + curvature * (knot.slope - dual);
  };
  const auto [start, run, rise] = piece([&](const Knot& knot) { return excess(knot) < 0; });
  return start.slope - excess(start) / (run + curvature * rise) * rise;
}

}  // namespace ilsvm::python
