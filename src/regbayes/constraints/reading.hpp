#pragma once

#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// Over how much score a count is smoothed. A margin is 1.
inline constexpr double kTemperature = 0.5;

/// Derivatives in the classifier's outputs and in the features, with a row for each item.
struct ItemSlopes {
  Matrix<float> outputs;
  Matrix<float> partner_outputs;
  Matrix<float> features;
};

/// What a statistic sees of some of its items.
class Reading {
 public:
  /// `outputs` has a row for every row or, if `packed`, for each item and then for each partner.
  Reading(const Knowledge& knowledge, const Condition& condition, std::span<const Item> items,
          const Outputs& outputs, bool packed = false);

  /// Throws InputError at a value that is not finite.
  void write_values(double temperature, MatrixView<double> out) const;
  Matrix<double> values(double temperature) const;
  /// Of sum_ij weights_ij values_ij.
  ItemSlopes slopes(const Matrix<double>& weights, double temperature = kTemperature) const;
  /// Of one cell of the group that the items make up.
  ItemSlopes cell_slopes(Index cell, double temperature = kTemperature) const;

 private:
  StatisticBatch batch(double temperature) const {
    return {scores_, paired_, features_, answers_, temperature};
  }
  void require_finite(std::span<const double> numbers, std::string_view what) const;

  const Knowledge& knowledge_;
  const Condition& condition_;
  std::span<const Item> items_;
  Matrix<double> scores_;
  Matrix<double> paired_;
  Matrix<double> features_;
  Matrix<double> answers_;
};

double total_weight(std::span<const Item> items);

/// out = factor times the weighted mean of the items' values, or NaN without items.
void write_means(std::span<const Item> items, MatrixView<const double> values, double factor,
                 std::span<double> out);

}  // namespace ilsvm
