#pragma once

#include "ilsvm/prior.hpp"

namespace ilsvm {

/// The Indian buffet process, by its sticks: nu_k ~ Beta(alpha, 1) and pi_k = nu_1 ... nu_k, with
/// q(nu_k) = Beta(a_k, b_k). A pass over them takes O(K).
class Ibp final : public FeaturePrior {
 public:
  explicit Ibp(const PriorSettings& settings) : alpha_(settings.alpha), rough_(settings.rough) {}

  /// Starts from the shares m_k / rows and extrapolates, since plain passes take hundreds to get there.
  FeatureRates fit(std::span<const double> counts, double rows) const override;
  /// A few passes of [26] and [32].
  FeatureRates update(const FeatureRates& last, std::span<const double> counts, double rows) const override;

 private:
  std::optional<double> alpha_;
  bool rough_;
};

/// The rates under these sticks, with the tightest bound of the form [24] for `off`.
FeatureRates stick_rates(std::vector<double> a, std::vector<double> b, double alpha);

}  // namespace ilsvm
