#pragma once

#include <numeric>

#include "ilsvm/statistic.hpp"

namespace ilsvm {

/// E[sum_k z_nk].
class FeaturesOn final : public Statistic {
 public:
  explicit FeaturesOn(const StatisticSettings& /*settings*/) {}

  Traits traits() const override { return {.scores = false, .features = true, .linear = true, .least = 0}; }

  void values(const StatisticBatch& batch, MatrixView<double> out) const override {
    for (Index i = 0; i < out.rows; ++i)
      out(i, 0) = std::reduce(batch.features.row(i).begin(), batch.features.row(i).end());
  }

  void gradient(const StatisticBatch& /*batch*/, MatrixView<const double> weights,
                const StatisticGradient& out) const override {
    for (Index i = 0; i < weights.rows; ++i) std::ranges::fill(out.features.row(i), weights(i, 0));
  }
};

}  // namespace ilsvm
