#include <cmath>

#include "svm/coordinates.hpp"

namespace ilsvm {
namespace {

/// Binary problems, labels and regression. With one Margin::Term for each score,
///
///     minimise  |w|^2 / 2 + C sum_n weight_n l(target_n - sign_n w . f_n)
///     maximise  C sum_n weight_n (u_n target_n - l*(u_n)) - |w|^2 / 2,   w = C sum_n weight_n sign_n u_n f_n
///
/// by exact steps in one u_n at a time: Hsieh, Chang, Lin, Keerthi and Sundararajan (2008) for the hinges,
/// and Shalev-Shwartz and Zhang (2013) for any convex loss.
class ScalarCoordinates final : public Coordinates {
 public:
  using Coordinates::Coordinates;

  void coefficients(Index i, std::span<double> out) const override {
    for (Index j = 0; j < duals_.cols(); ++j) {
      out[j] = duals_(i, j);
      if (out[j] == 0) continue;
      const Margin::Term term = margin_.term((*scope_.rows)[i], scope_.outputs.begin + j);
      out[j] *= term.weight * term.sign;
    }
  }

  Tally tally(ConstView scores, Range rows) const override {
    const Loss& loss = margin_.loss();
    const double conjugate_at_zero = loss.conjugate(0);
    Tally sum;
    for_each_term(rows, [&](Index i, Index output, const Margin::Term& term) {
      const double dual = duals_(i, output - scope_.outputs.begin);
      sum.loss += term.weight * loss.value(term.residual(scores((*scope_.rows)[i], output)));
      sum.dual += term.weight * (dual == 0 ? -conjugate_at_zero : dual * term.target - loss.conjugate(dual));
    });
    return sum;
  }

  void activate(ConstView scores, double slack) override {
    active_.clear();
    for_each_term({0, duals_.rows()}, [&](Index i, Index output, const Margin::Term& term) {
      const Index row = (*scope_.rows)[i];
      double& dual = duals_(i, output - scope_.outputs.begin);
      if (at_rest(margin_.loss(), dual, term.residual(scores(row, output)), slack)) return;
      const auto [task, slot] = place(row, output);
      active_.push_back({row, &dual, term.weight * term.sign, term.target, static_cast<std::int32_t>(task),
                         static_cast<std::int32_t>(slot)});
    });
  }

  PassReport pass(const Design& design, Weights& weights, double C, double slack, Random& random) override {
    const Loss& loss = margin_.loss();
    shuffle(active_, random);
    Matrix<float> buffer(1, design.dense_size());
    PassReport report{.visits = std::ssize(active_)};
    Index kept = 0;
    for (Index i = 0; i < report.visits; ++i) {
      __builtin_prefetch(look_ahead(design, active_, i).dual);
      const Item item = active_[i];
      const Design::Row row = design.row(item.row, buffer.data());
      const double score = weights.score(row, item.task, item.output);
      const double residual = item.target - (item.signed_weight > 0 ? score : -score);
      const double bound = C * std::abs(item.signed_weight);
      const double curvature = std::max(bound * weights.response(row.squared_norm), kLeastCurvature);
      report.cost += bound;
      const double before = *item.dual;
      const double after = loss.dual_step(before, residual, curvature);
      if (after != before) {
        weights.add(C * item.signed_weight * (after - before), row, item.task, item.output);
        *item.dual = after;
        report.gap += bound * loss.gap(before, residual);
      } else if (at_rest(loss, before, residual, slack)) {
        continue;
      }
      report.supports += after != 0 ? 1 : 0;
      report.stiffness += bound * std::abs(after) * row.squared_norm;
      active_[kept++] = item;
    }
    active_.resize(kept);
    return report;
  }

 private:
  struct Item {
    Index row;
    double* dual;
    double signed_weight;
    double target;
    std::int32_t task;
    std::int32_t output;
  };

  template <class Use>
  void for_each_term(Range rows, const Use& use) const {
    for (Index i = rows.begin; i < rows.end; ++i) {
      for (Index output = scope_.outputs.begin; output < scope_.outputs.end; ++output) {
        const Margin::Term term = margin_.term((*scope_.rows)[i], output);
        if (term.weight > 0) use(i, output, term);
      }
    }
  }

  std::vector<Item> active_;
};

}  // namespace

std::unique_ptr<Coordinates> scalar_coordinates(const Margin& margin, Scope scope) {
  return std::make_unique<ScalarCoordinates>(margin, std::move(scope));
}

}  // namespace ilsvm
