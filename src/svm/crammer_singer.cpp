#include <limits>
#include <utility>

#include "svm/class_coordinates.hpp"

namespace ilsvm {
namespace {

/// Replaces `values` by the nearest point with entries >= 0 that sum to 1 (Michelot 1986). The largest value
/// must be near 1, for precision.
void project_on_simplex(std::span<double> values) {
  double level = -std::numeric_limits<double>::infinity();
  for (Index before = std::ssize(values) + 1;;) {
    double sum = 0;
    Index count = 0;
    for (const double value : values) {
      sum += value > level ? value : 0;
      count += value > level ? 1 : 0;
    }
    if (count == 1) {
      for (double& value : values) value = value > level ? 1 : 0;
      return;
    }
    if (count >= before) break;
    level = (sum - 1) / static_cast<double>(count);
    before = count;
  }
  for (double& value : values) value = std::max(value - level, 0.0);
}

/// The multi-class hinge of Crammer and Singer (2001), as in [34]:
///
///     minimise  sum_c |w_c|^2 / 2 + C sum_n weight_n max_c (cost(y_n, c) + (w_c - w_{y_n}) . f_n)
///     maximise  C sum_nc weight_n u_nc cost(y_n, c) - sum_c |w_c|^2 / 2,    u_nc >= 0,  sum_c u_nc = 1,
///               w_c = C sum_n weight_n ([c = y_n] - u_nc) f_n
///
/// by exact steps in one row's u_n at a time (Keerthi, Sundararajan, Chang, Hsieh and Lin 2008).
class CrammerSinger final : public ClassCoordinates {
 public:
  CrammerSinger(const Margin& margin, Scope scope) : ClassCoordinates(margin, std::move(scope)) {
    for (Index i = 0; i < duals_.rows(); ++i) {
      const Index row = (*scope_.rows)[i];
      if (margin.class_weight(row) > 0) duals_(i, margin.truth(row)) = 1;
    }
  }

  void coefficients(Index i, std::span<double> out) const override {
    const Index row = (*scope_.rows)[i];
    const double weight = margin_.class_weight(row);
    for (Index c = 0; c < duals_.cols(); ++c) out[c] = -weight * duals_(i, c);
    if (weight > 0) out[margin_.truth(row)] += weight;
  }

 private:
  /// The slope of the dual objective in the k-th active class, up to a constant.
  double raised(const Block& block, Index k) const {
    return margin_.cost(block.truth, block.classes[k]) + block.scores[k];
  }

  double highest(const Block& block) const {
    double result = raised(block, 0);
    for (Index k = 1; k < std::ssize(block.classes); ++k) result = std::max(result, raised(block, k));
    return result;
  }

  double dual_term(Index truth, std::span<const double> duals) const override {
    double sum = 0;
    for (Index c = 0; c < std::ssize(duals); ++c) sum += duals[c] * margin_.cost(truth, c);
    return sum;
  }

  Index shrink(const Block& block, double slack) const override {
    const double level = highest(block) - slack;
    Index count = 0;
    for (Index k = 0; k < std::ssize(block.classes); ++k) {
      const bool stays = (block.duals[block.classes[k]] > 0) | (raised(block, k) >= level);
      block.classes[count] = block.classes[k];
      count += stays ? 1 : 0;
    }
    return count > 1 ? count : 0;
  }

  double step(const Block& block, double curvature, std::span<double> changes) const override {
    const auto proposal = changes.first(block.classes.size());
    const double top = highest(block);
    double gap = 0;
    for (Index k = 0; k < std::ssize(proposal); ++k) {
      const double dual = block.duals[block.classes[k]];
      const double shortfall = top - raised(block, k);
      gap += dual * shortfall;
      proposal[k] = dual - shortfall / curvature;
    }
    if (gap == 0) {
      std::ranges::fill(proposal, 0.0);
      return 0;
    }
    project_on_simplex(proposal);
    for (Index k = 0; k < std::ssize(proposal); ++k) {
      const double after = proposal[k];
      changes[k] = std::exchange(block.duals[block.classes[k]], after) - after;
    }
    return gap;
  }

  double pull(const Block& block) const override { return 1 - block.duals[block.truth]; }
};

}  // namespace

std::unique_ptr<Coordinates> crammer_singer_coordinates(const Margin& margin, Scope scope) {
  return std::make_unique<CrammerSinger>(margin, std::move(scope));
}

}  // namespace ilsvm
