#pragma once

#include "ilsvm/statistic.hpp"

namespace ilsvm {

/// A row's score or prediction or, for `pairs`, its rise from the first row to the second.
template <bool kPairs>
class LinearScore final : public Statistic {
 public:
  explicit LinearScore(const StatisticSettings& settings) : columns_(settings.columns) {}

  Traits traits() const override { return {.pairs = kPairs, .per_column = true, .linear = true}; }

  void values(const StatisticBatch& batch, MatrixView<double> out) const override {
    for (Index i = 0; i < out.rows; ++i) {
      for (Index j = 0; j < out.cols; ++j) {
        const double own = batch.scores(i, columns_[j]);
        out(i, j) = kPairs ? batch.paired_scores(i, columns_[j]) - own : own;
      }
    }
  }

  void gradient(const StatisticBatch& /*batch*/, MatrixView<const double> weights,
                const StatisticGradient& out) const override {
    for (Index i = 0; i < weights.rows; ++i) {
      for (Index j = 0; j < weights.cols; ++j) {
        out.scores(i, columns_[j]) = kPairs ? -weights(i, j) : weights(i, j);
        if (kPairs) out.paired_scores(i, columns_[j]) = weights(i, j);
      }
    }
  }

 private:
  std::vector<Index> columns_;
};

using Score = LinearScore<false>;
/// A constraint's `input` makes the pairs, and divides by the step between their rows.
using Slope = LinearScore<true>;

}  // namespace ilsvm
