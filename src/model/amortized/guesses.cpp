#include "model/amortized/guesses.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "model/answers.hpp"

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

Guesses::Guesses(const Margin& margin, double weight) : by_class_(one_row_for_each_class(margin, weight)) {
  const Targets& targets = margin.targets();
  if (weight == 0 || by_class_.rows() < 2 || targets.tasks > 0) return;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (std::isnan(targets.values(row, 0)) && targets.weight(row) > 0) unlabelled_.push_back(row);
  }
  class_of_.resize(possible() ? targets.rows() : 0);
}

void Guesses::renew(const Inputs& inputs, const Learned& model, Index count, Random& random) {
  const double kClearLead = 0.5;
  std::vector<Index> drawn(count);
  for (Index& row : drawn) row = unlabelled_[random.below(std::ssize(unlabelled_))];
  Matrix<double> scores =
      spread_scores(Problem::multiclass, by_class_.rows(), learned_scores(model, inputs.select(drawn), {}));
  const Matrix<double> classes = decide_answers(Problem::multiclass, scores);
  rows_.clear();
  for (Index i = 0; i < count; ++i) {
    const std::span<double> own = scores.row(i);
    std::partial_sort(own.begin(), own.begin() + 2, own.end(), std::greater<>());
    if (own[0] - own[1] < kClearLead) continue;
    rows_.push_back(drawn[i]);
    class_of_[drawn[i]] = static_cast<Index>(classes(i, 0));
  }
}

}  // namespace ilsvm
