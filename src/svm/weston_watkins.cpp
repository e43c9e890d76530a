#include "svm/class_coordinates.hpp"

namespace ilsvm {
namespace {

/// One loss for each wrong class (Weston and Watkins 1999), with k_nc = weight_n cost(y_n, c):
///
///     minimise  sum_c |w_c|^2 / 2 + C sum_n sum_{c != y_n} k_nc l(1 + (w_c - w_{y_n}) . f_n)
///     maximise  C sum_nc k_nc (u_nc - l*(u_nc)) - sum_c |w_c|^2 / 2,
///               where each u_nc adds C k_nc u_nc f_n to w_{y_n} and takes it from w_c
///
/// by exact steps in one u_nc at a time. The true class stays among a row's active classes.
class WestonWatkins final : public ClassCoordinates {
 public:
  using ClassCoordinates::ClassCoordinates;

  void coefficients(Index i, std::span<double> out) const override {
    const Index row = (*scope_.rows)[i];
    const double weight = margin_.class_weight(row);
    std::ranges::fill(out, 0.0);
    if (weight == 0) return;
    const Index truth = margin_.truth(row);
    double sum = 0;
    for (Index c = 0; c < duals_.cols(); ++c) {
      out[c] = -weight * margin_.cost(truth, c) * duals_(i, c);
      sum -= out[c];
    }
    out[truth] = sum;
  }

 private:
  static Index true_position(const Block& block) {
    return std::ranges::find(block.classes, block.truth) - block.classes.begin();
  }

  double dual_term(Index truth, std::span<const double> duals) const override {
    const double conjugate_at_zero = margin_.loss().conjugate(0);
    double sum = 0;
    for (Index c = 0; c < std::ssize(duals); ++c) {
      sum += margin_.cost(truth, c) *
             (duals[c] == 0 ? -conjugate_at_zero : duals[c] - margin_.loss().conjugate(duals[c]));
    }
    return sum;
  }

  Index shrink(const Block& block, double slack) const override {
    const double own = block.scores[true_position(block)];
    Index count = 0;
    for (Index k = 0; k < std::ssize(block.classes); ++k) {
      const std::int32_t c = block.classes[k];
      const bool rests =
          c != block.truth && (margin_.cost(block.truth, c) == 0 ||
                               at_rest(margin_.loss(), block.duals[c], 1 + block.scores[k] - own, slack));
      if (!rests) block.classes[count++] = c;
    }
    return count > 1 ? count : 0;
  }

  double step(const Block& block, double curvature, std::span<double> changes) const override {
    const Loss& loss = margin_.loss();
    const Index own = true_position(block);
    double own_change = 0;
    double gap = 0;
    for (Index k = 0; k < std::ssize(block.classes); ++k) {
      if (k == own) continue;
      const double cost = margin_.cost(block.truth, block.classes[k]);
      const double residual = 1 + block.scores[k] - (block.scores[own] + curvature * own_change);
      double& dual = block.duals[block.classes[k]];
      const double after = loss.dual_step(dual, residual, 2 * cost * curvature);
      if (after != dual) gap += cost * loss.gap(dual, residual);
      changes[k] = cost * (dual - after);
      own_change -= changes[k];
      dual = after;
    }
    changes[own] = own_change;
    return gap;
  }

  double pull(const Block& block) const override {
    double sum = 0;
    for (const Index c : block.classes) sum += margin_.cost(block.truth, c) * block.duals[c];
    return sum;
  }
};

}  // namespace

std::unique_ptr<Coordinates> weston_watkins_coordinates(const Margin& margin, Scope scope) {
  return std::make_unique<WestonWatkins>(margin, std::move(scope));
}

}  // namespace ilsvm
