#include "inference/amortized/pseudo_labels.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace ilsvm {
namespace {

Margin one_row_for_each_class(const Margin& margin, double weight) {
  if (margin.targets().problem != Problem::multiclass)
    return {margin.targets().select({}), margin.settings()};
  const Index classes = margin.targets().classes;
  Targets targets{Problem::multiclass, Matrix<double>(classes, 1), classes,
                  std::vector(classes, static_cast<float>(weight))};
  std::iota(targets.values.data(), targets.values.data() + classes, 0.0);
  return {std::move(targets), margin.settings()};
}

}  // namespace

PseudoLabels::PseudoLabels(const Margin& margin, double weight)
    : by_class_(one_row_for_each_class(margin, weight)) {
  const Targets& targets = margin.targets();
  if (weight == 0 || by_class_.rows() < 2 || targets.tasks > 0) return;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (std::isnan(targets.values(row, 0)) && targets.weight(row) > 0) unlabelled_.push_back(row);
  }
  class_of_.resize(possible() ? targets.rows() : 0);
}

void PseudoLabels::renew(const Inputs& inputs, const Member& model, Index count, Random& random) {
  const double kClearLead = 0.5;
  std::vector<Index> drawn(count);
  for (Index& row : drawn) row = unlabelled_[random.below(std::ssize(unlabelled_))];
  Matrix<float> scores = model.scores(inputs.select(drawn), {});
  rows_.clear();
  for (Index i = 0; i < count; ++i) {
    std::array both{-scores(i, 0), scores(i, 0)};  // two classes have one score
    const std::span<float> own = scores.cols() == 1 ? both : scores.row(i);
    const auto best = std::ranges::max_element(own);
    const double first = std::exchange(*best, -HUGE_VALF);
    if (first - std::ranges::max(own) < kClearLead) continue;
    rows_.push_back(drawn[i]);
    class_of_[drawn[i]] = best - own.begin();
  }
}

}  // namespace ilsvm
