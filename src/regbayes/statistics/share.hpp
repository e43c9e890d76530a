#pragma once

#include "ilsvm/error.hpp"
#include "ilsvm/statistic.hpp"
#include "regbayes/statistics/answer_chances.hpp"

namespace ilsvm {

/// Whether a row is given the class or label.
class Share final : public Statistic {
 public:
  explicit Share(StatisticSettings settings) : settings_(std::move(settings)) {
    if (settings_.problem == Problem::regression)
      throw InputError("`of: share` needs classes or labels; `of: score` bounds a mean prediction");
  }

  Traits traits() const override { return {.per_column = true, .counts = true, .least = 0, .most = 1}; }

  void values(const StatisticBatch& batch, MatrixView<double> out) const override {
    std::vector<double> chances(batch.scores.cols);
    for (Index i = 0; i < out.rows; ++i) {
      answer_chances(settings_.problem, batch.scores.row(i), batch.temperature, chances);
      for (Index j = 0; j < out.cols; ++j) out(i, j) = chances[settings_.columns[j]];
    }
  }

  void gradient(const StatisticBatch& batch, MatrixView<const double> weights,
                const StatisticGradient& out) const override {
    std::vector<double> chances(batch.scores.cols);
    for (Index i = 0; i < weights.rows; ++i) {
      answer_chances(settings_.problem, batch.scores.row(i), batch.temperature, chances);
      for (Index j = 0; j < weights.cols; ++j) out.scores(i, settings_.columns[j]) = weights(i, j);
      pull_back_chances(settings_.problem, chances, batch.temperature, out.scores.row(i));
    }
  }

 private:
  StatisticSettings settings_;
};

}  // namespace ilsvm
