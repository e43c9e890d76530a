#pragma once

#include <functional>

#include "inference/member.hpp"
#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// The constraints on the features alone, met by one shift s in the log odds of them all. A bound on the mean
/// number of features has the dual beta s times the rows of Z.
class FeatureBound {
 public:
  /// `dual_of_shift` is the dual for s = 1. If it is 0, only the hard constraints count. With
  /// `rows_are_inputs`, psi is MT-iLSVM's.
  FeatureBound(const Knowledge& knowledge, double dual_of_shift, bool rows_are_inputs = false);

  bool empty() const { return sides_.empty(); }
  /// What the soft constraints cost, or infinity if a hard one is not met.
  double cost(ConstView psi) const;
  /// Finds the shift at which `features` gives a psi that agrees with the bounds, and returns that psi. Where
  /// no shift will do, it stays as it was.
  Matrix<float> settle(const std::function<Matrix<float>(float)>& features);
  /// Gives a map the shift that it needs for these rows.
  std::shared_ptr<const FeatureMap> settle(const FeatureMap& map, const Inputs& inputs);

  /// Sets the dual of the side that binds at psi.
  void write_duals(ConstView psi, std::span<double> duals) const;
  [[noreturn]] void refuse() const { refuse_unmet(knowledge_, sides_, "these features cannot"); }

  float shift = 0;

 private:
  std::vector<double> cells(ConstView psi) const;
  /// By how much a step of each side's dual would change the shift: negative where it is too high.
  double shortfall(double at, std::span<const double> cells) const;

  const Knowledge& knowledge_;
  double dual_of_shift_;
  bool rows_are_inputs_;
  std::vector<Index> sides_;
};

}  // namespace ilsvm
