#pragma once

#include <numeric>

#include "ilsvm/statistic.hpp"
#include "regbayes/statistics/answer_chances.hpp"

namespace ilsvm {

/// Whether two rows get one answer: the same class, the same labels, or predictions that are close.
/// The smoothed chance v of that is flat where two rows are sure to differ, so a little of log v is added,
/// which goes on pulling them together.
class Agreement final : public Statistic {
 public:
  /// As a share of the target's standard deviation.
  static constexpr double kClose = 0.1;

  explicit Agreement(StatisticSettings settings) : settings_(std::move(settings)) {}

  Traits traits() const override { return {.pairs = true, .counts = true, .least = 0, .most = 1}; }

  void values(const StatisticBatch& batch, MatrixView<double> out) const override {
    Pair pair(batch.scores.cols);
    for (Index i = 0; i < out.rows; ++i) {
      const double chance = compare(batch, i, pair);
      out(i, 0) = chance + tail(batch) * std::log(std::max(chance, kLeastChance));
    }
  }

  void gradient(const StatisticBatch& batch, MatrixView<const double> weights,
                const StatisticGradient& out) const override {
    Pair pair(batch.scores.cols);
    for (Index i = 0; i < weights.rows; ++i) {
      const double chance = std::max(compare(batch, i, pair), kLeastChance);
      const double scale =
          weights(i, 0) * (chance + tail(batch)) / (settings_.problem == Problem::multiclass ? chance : 1);
      const std::span<double> own = out.scores.row(i);
      const std::span<double> other = out.paired_scores.row(i);
      for (Index c = 0; c < std::ssize(own); ++c) {
        own[c] = scale * pair.own_slope[c];
        other[c] = scale * pair.other_slope[c];
      }
      if (settings_.problem == Problem::regression) continue;
      pull_back_chances(settings_.problem, pair.own, batch.temperature, own);
      pull_back_chances(settings_.problem, pair.other, batch.temperature, other);
    }
  }

 private:
  static constexpr double kLeastChance = 1e-200;
  static double tail(const StatisticBatch& batch) { return batch.temperature * batch.temperature / 2; }

  /// The two rows' chances, and the slopes in them: of v for classes, and else of its logarithm.
  struct Pair {
    explicit Pair(Index columns) : own(columns), other(columns), own_slope(columns), other_slope(columns) {}
    std::vector<double> own, other, own_slope, other_slope;
  };

  double compare(const StatisticBatch& batch, Index i, Pair& pair) const {
    if (settings_.problem == Problem::regression) return compare_predictions(batch, i, pair);
    answer_chances(settings_.problem, batch.scores.row(i), batch.temperature, pair.own);
    answer_chances(settings_.problem, batch.paired_scores.row(i), batch.temperature, pair.other);
    if (settings_.problem == Problem::multiclass) {
      pair.own_slope = pair.other;
      pair.other_slope = pair.own;
      return std::inner_product(pair.own.begin(), pair.own.end(), pair.other.begin(), 0.0);
    }
    double all = 1;
    for (const Index c : settings_.columns) {
      const double same = pair.own[c] * pair.other[c] + (1 - pair.own[c]) * (1 - pair.other[c]);
      pair.own_slope[c] = (2 * pair.other[c] - 1) / std::max(same, kLeastChance);
      pair.other_slope[c] = (2 * pair.own[c] - 1) / std::max(same, kLeastChance);
      all *= same;
    }
    return all;
  }

  /// The smooth form has heavy tails, so that pairs far apart still feel a pull.
  double compare_predictions(const StatisticBatch& batch, Index i, Pair& pair) const {
    double all = 1;
    for (const Index c : settings_.columns) {
      const double reach =
          std::max(kClose, batch.temperature / 2) * std::max(settings_.deviations[c], 1e-150);
      const double apart = (batch.scores(i, c) - batch.paired_scores(i, c)) / reach;
      all *= batch.temperature > 0 ? 1 / (1 + apart * apart) : std::abs(apart) <= 1 ? 1 : 0;
      pair.other_slope[c] = 2 * apart / (1 + apart * apart) / reach;
      pair.own_slope[c] = -pair.other_slope[c];
    }
    return all;
  }

  StatisticSettings settings_;
};

}  // namespace ilsvm
